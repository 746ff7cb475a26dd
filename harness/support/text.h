/* What the programs read and print: arguments, lines of requests, JSON and refusals. */
#ifndef KR_TEXT_H
#define KR_TEXT_H

#ifdef __cplusplus
extern "C" {
#endif

#define KR_EXIT_USAGE 2

/* Call this first, so that after a crash the output shows how far the work had come. */
void kr_print_whole_lines(void);

/* Prints a message to standard error and exits with KR_EXIT_USAGE. */
__attribute__((noreturn, format(printf, 1, 2))) void kr_refuse(const char *format, ...);

/* A whole decimal argument within [low, high]. Refuses anything else. */
unsigned kr_number(const char *text, const char *what, unsigned low, unsigned high);

/* The next line of standard input without its end, valid until the next call; NULL after the last.
 * Refuses a line that is not printable ASCII. */
char *kr_read_line(void);

/* Prints a JSON string. */
void kr_print_string(const char *text);

#ifdef __cplusplus
}
#endif

#endif
