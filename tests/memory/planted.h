/* Shows that a check can fail, by running it on a planted fault in a child process. */
#ifndef KR_TEST_PLANTED_H
#define KR_TEST_PLANTED_H

#include "schemes/kem.h"

/* Expects `check` to end its process in failure, with `message` in its standard error. */
void expect_caught(void (*check)(const kemrank_kem *), const kemrank_kem *kem, const char *message);

/* What a planted fault does after each decapsulation. */
typedef void planted_fault(uint8_t *ss, const uint8_t *ct, size_t ct_bytes);

/* `kem` with that fault. It lasts until the next call. */
const kemrank_kem *plant(const kemrank_kem *kem, planted_fault *fault);

#endif
