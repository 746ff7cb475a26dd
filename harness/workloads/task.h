/* Tasks: the things that can be checked and timed, named KIND:ID:OPERATION.
 *
 * Nothing here makes a system call or allocates, so that it can run inside the cycle model. */
#ifndef KR_TASK_H
#define KR_TASK_H

#include "common/kernel.h"
#include "schemes/kem.h"

enum kr_task_kind { KR_TASK_KEM, KR_TASK_MULTIPLIER, KR_TASK_KERNEL, KR_TASK_KECCAK };

enum kr_operation {
    KR_KEYGEN,
    KR_ENCAPS,
    KR_DECAPS,
    KR_PREPARE_PK,
    KR_PREPARE_SK,
    KR_ENCAPS_PREPARED,
    KR_DECAPS_PREPARED,
    KR_PRODUCT,
    KR_PRODUCT_FULL,
    KR_INNER_PRODUCT,
    KR_MATRIX_VECTOR,
};

struct kr_task {
    enum kr_task_kind kind;
    /* A KEM or multiplier task */
    const kemrank_kem *kem;
    enum kr_operation operation;
    /* A kernel or Keccak task */
    const struct kr_kernel_list *list;
    const struct kr_kernel *kernel;
};

/* Someone else's implementation. Of its kemrank_kem, only the id and the scheme are set. */
struct kr_peer_kem {
    kemrank_kem kem;
    size_t ss_bytes;
    const kemrank_kem *sibling; /* our default for its set, or for the first set if it is new */
};
#define KR_MAX_PEER_SECRET_BYTES 64

/* NULL for an implementation of ours. */
KR_INLINE const struct kr_peer_kem *kr_as_peer(const kemrank_kem *kem)
{
    return kem->multiplier ? NULL : (const struct kr_peer_kem *)kem;
}

/* The peer whose id ends at a colon or the end of `id`, or NULL. Only the harness sets this. */
extern const kemrank_kem *(*kr_find_peer)(const char *id);

/* The pieces of a task's name, ended by NULL. */
struct kr_task_name {
    const char *pieces[10];
};
struct kr_task_name kr_task_name(const struct kr_task *task);

/* False if there is no such task, or this CPU cannot run it. */
bool kr_task_find(struct kr_task *task, const char *name);

/* Visits the tasks that this CPU can run. */
void kr_task_list(void (*visit)(const struct kr_task *task));

/* The `ref` kernel that must give the same results as the task's. NULL if the build has none. */
const struct kr_kernel *kr_task_reference(const struct kr_task *task);

/* The length of the first part of an id. */
size_t kr_part_length(const char *id);

/* Whether two ids, or lone names, have the same first part. */
bool kr_same_part(const char *a, const char *b);

#endif
