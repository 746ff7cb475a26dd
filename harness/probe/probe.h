/* The commands that the probe and the harness share. Each prints one JSON object per line.
 *
 *   list           sets, implementations, absent pairs and tasks
 *   features       each optional feature of common/cpu.h: on, off, or absent from this CPU
 *   answer ID      runs the KEM requests on standard input, and prints their outputs
 *   compare CASES  checks the kernel and multiplier tasks named on standard input */
#ifndef KR_PROBE_H
#define KR_PROBE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Runs one of the commands above, and gives the exit status. */
int kr_probe_main(int argc, char **argv, const char *more_usage);

/* Takes each leading "--without FEATURE", and gives how many arguments that was. From then on our
 * code runs as it would on a CPU without those. Call it once, before any other work. */
int kr_probe_hide_features(int count, char **arguments);

int kr_probe_list(void);
int kr_probe_features(void);
int kr_probe_answer(const char *id);
int kr_probe_compare(unsigned cases);

#ifdef __cplusplus
}
#endif

#endif
