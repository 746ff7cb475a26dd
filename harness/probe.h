/* The commands that the probe and the harness share. Each prints one JSON object per line.
 *
 *   list           sets, implementations, absent pairs and tasks
 *   answer ID      runs the KEM requests on standard input, and prints their outputs
 *   compare CASES  checks the kernel and multiplier tasks named on standard input */
#ifndef KR_PROBE_H
#define KR_PROBE_H

#include "common/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KR_EXIT_USAGE 2

/* Call this first, so that after a crash the output shows how far the work had come. */
void kr_print_whole_lines(void);

/* Runs one of the commands above, and gives the exit status. */
int kr_probe_main(int argc, char **argv, const char *more_usage);

int kr_probe_list(void);
int kr_probe_answer(const char *id);
int kr_probe_compare(unsigned cases);

/* Prints a message to standard error and exits with KR_EXIT_USAGE. */
__attribute__((noreturn, format(printf, 1, 2))) void kr_refuse(const char *format, ...);

/* A whole decimal argument within [low, high]. Refuses anything else. */
unsigned kr_number(const char *text, const char *what, unsigned low, unsigned high);

/* The next line of standard input without its end, valid until the next call; NULL after the last.
 * Refuses a line that is not printable ASCII. */
char *kr_read_line(void);

/* Prints a JSON string. */
void kr_print_string(const char *text);

/* Exactly `bytes` of memory between two canaries, `offset` bytes past a 64-byte boundary. */
struct kr_guarded {
    uint8_t *data, *block;
    size_t bytes;
};
struct kr_guarded kr_guarded_new(size_t bytes, size_t offset);

/* Frees the memory, and tells whether both canaries were intact. */
bool kr_guarded_free(struct kr_guarded *buffer);

#ifdef __cplusplus
}
#endif

#endif
