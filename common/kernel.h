/* The private table through which the harness both tests and times single kernels.
 *
 * A module lists its kernels in a kernels.c, which Meson compiles like the module's other sources
 * but keeps out of libkemrank.a. Back ends give like kernels the same name and the same result.
 * The module's TOML file names them too, so that a suite can choose among them before any build. */
#ifndef KR_KERNEL_H
#define KR_KERNEL_H

#include "common/base.h"

#define KR_KERNEL_RANDOM_BYTES 16384
#define KR_KERNEL_RESULT_BYTES 16384

struct kr_kernel {
    const char *name; /* lower case, with hyphens; NULL ends a list */
    /* The `ref` kernel that must give the same result, if its name differs. */
    const char *reference;
    size_t work_bytes; /* of `work`, which is KR_ALIGNED */
    /* Turns KR_KERNEL_RANDOM_BYTES of random bytes into inputs within the kernel's bounds. */
    void (*setup)(void *work, const uint8_t *random);
    /* The timed part. Repeating it takes the same time, even if it works in place. */
    void (*run)(void *work);
    /* After one run: writes the output in a form that all back ends share (reduced, in natural
     * order), and returns its length, at most KR_KERNEL_RESULT_BYTES. */
    size_t (*result)(uint8_t *out, const void *work);
};

struct kr_kernel_list {
    const char *scope;      /* a set, or "keccak" */
    const char *backend;    /* as in an id */
    const char *multiplier; /* "" unless the kernels belong to one */
    unsigned cpu_features;
    const struct kr_kernel *kernels;
    const struct kr_kernel *references; /* the same module's, in `ref` */
};

/* Every list in this build, ended by one whose `kernels` is NULL. */
extern const struct kr_kernel_list kr_kernel_lists[];

#endif
