#ifndef KR_TEST_SABER_MAIN_H
#define KR_TEST_SABER_MAIN_H

/* The test, which main.c calls only if this CPU can run the back end that it was compiled for. */
void run_test(void);

#endif
