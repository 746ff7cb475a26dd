/* kemrank-trials [--needed] ID...: prints what these implementations leave on the stack. With
 * --needed it also finds the stack that each should declare, even if that suffices. */
#include <kemrank.h>
#include <stdio.h>
#include <string.h>

#include "harness/secrets/trials.h"

static void report(const char *id, enum kr_operation next, bool measure)
{
    static const char *const names[] = {"keygen",     "encaps",          "decaps",
                                        "prepare-sk", "encaps-prepared", "decaps-prepared"};
    const size_t residue = kr_trials_residue(next);
    printf("{\"id\":\"%s\",\"operation\":\"%s\",\"residue\":%zu,\"declared\":%zu", id, names[next],
           residue, kr_trials_declared(next));
    if (residue || measure)
        printf(",\"needed\":%zu", kr_trials_needed(next));
    printf("}\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    /* Only the emulator calls these on their own, and -flto must keep them whole. */
    __asm__ volatile(""
                     :
                     : "r"(kr_trials_open), "r"(kr_trials_load), "r"(kr_trials_run),
                       "r"(kr_trials_finish), "r"(kr_trials_residue), "r"(kr_trials_declared),
                       "r"(kr_trials_needed));
    const bool measure = argc > 1 && strcmp(argv[1], "--needed") == 0;
    for (int i = 1 + measure; i < argc; i++) {
        if (!kr_trials_open(argv[i])) {
            fprintf(stderr, "this CPU cannot run %s\n", argv[i]);
            return 2;
        }
        for (int next = KR_KEYGEN; next <= KR_DECAPS_PREPARED; next++)
            report(kemrank_id(kemrank_find(argv[i])), next, measure);
    }
    return 0;
}
