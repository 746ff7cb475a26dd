/* Turns an access to a guard page into a message. */
#ifndef KR_TEST_FAULT_H
#define KR_TEST_FAULT_H

/* From now on, a fault in this thread ends the test with this printf-style message. */
__attribute__((format(printf, 1, 2))) void on_fault_say(const char *format, ...);

#endif
