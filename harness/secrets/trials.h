/* Runs one operation again and again, in the same buffers, with only its secrets changed.
 *
 * The emulator and steps.c call these functions, and the runs' traces are compared. */
#ifndef KR_SECRETS_TRIALS_H
#define KR_SECRETS_TRIALS_H

#include "common/base.h"

/* Preparing a public key meets no secret. */
enum kr_operation {
    KR_KEYGEN,
    KR_ENCAPS,
    KR_DECAPS,
    KR_PREPARE_SK,
    KR_ENCAPS_PREPARED,
    KR_DECAPS_PREPARED,
};

/* Whether this CPU runs the implementation. */
bool kr_trials_open(const char *id);

/* Sets the inputs of a trial; model/trials.py describes each. Operations come in order, since
 * trials 0 and 1 of the first two make the others' inputs. */
void kr_trials_load(enum kr_operation next, unsigned number);

void kr_trials_run(void);

/* Keeps the outputs, and returns whether they are as the trial expects. */
bool kr_trials_finish(void);

/* Runs two trials on each path of common/cpu.h, and compares the stack that they leave. Returns the
 * length of the longest stretch in which they differ, or 0. */
size_t kr_trials_residue(enum kr_operation next);

/* The stack that the operation declares, and the least that would leave no residue. That is 0 if
 * none would, as when a secret is in a register or in the room for public values. */
size_t kr_trials_declared(enum kr_operation which);
size_t kr_trials_needed(enum kr_operation next);

#endif
