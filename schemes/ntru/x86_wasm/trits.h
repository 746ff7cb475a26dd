/* The tables by which x86 and Wasm find the 80 digits of 16 bytes. */
#ifndef KR_NTRU_X86_WASM_TRITS_H
#define KR_NTRU_X86_WASM_TRITS_H

#include "schemes/ntru/vector/trits.h"

/* Table entries from a macro of their index. */
#define FOUR(entry, i) entry(i), entry((i) + 1), entry((i) + 2), entry((i) + 3)
#define SIXTEEN(entry, i)                                                                          \
    FOUR(entry, i), FOUR(entry, (i) + 4), FOUR(entry, (i) + 8), FOUR(entry, (i) + 12)
#define EIGHTY(entry)                                                                              \
    SIXTEEN(entry, 0), SIXTEEN(entry, 16), SIXTEEN(entry, 32), SIXTEEN(entry, 48),                 \
        SIXTEEN(entry, 64)

/* Shuffle indices that put the byte of coefficient i in a 16-bit lane; 0xff selects zero. */
#define WIDE_BYTE(i) (0xff00 | (i) / DIGITS)
#define POWER_OF_3(e) ((e) == 0 ? 1 : (e) == 1 ? 3 : (e) == 2 ? 9 : (e) == 3 ? 27 : 81)
#define RECIPROCAL(i) KR_CEIL_DIV(0x10000, 3 * POWER_OF_3((i) % DIGITS))

#endif
