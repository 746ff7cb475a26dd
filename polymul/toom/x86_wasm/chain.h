/* This ring's chain on x86 and Wasm, and its 16×16 product. */
#ifndef KR_TOOM_X86_WASM_CHAIN_H
#define KR_TOOM_X86_WASM_CHAIN_H

#include "polymul/toom/x86_wasm/schoolbook.h"

/* A split. Its generated routines state their bounds, and an outer split's may work in place.
 *
 * An outer split evaluates to consecutive parts. An inner one skips the first `plain` points, which
 * are parts of its input, and leaves a part's gap after each of the others. */
struct level {
    size_t ways, points, plain;
    size_t part; /* in rows */
    void (*evaluate)(row *out, const row *in);
    void (*interpolate)(row *out, const row *in);
};

/* Defines `chain`, an array of levels. The first one also folds a negacyclic product. */
#include TOOM_HEADER(x86_wasm)

#endif
