/* This ring's shortest addition chain to (n - 1)/2 - 1, which counts the conjugates in a product.
 */
#ifndef KR_NTRU_CHAIN_H
#define KR_NTRU_CHAIN_H

#include "schemes/ntru/vector/binary.h"
#include "schemes/ternary/header.h"

/* A link multiplies the latest product, of k conjugates, by an earlier one that is squared k times.
 * The first link squares once. */
struct link {
    uint16_t stride; /* 2^-k modulo n */
    uint16_t earlier;
};

/* Where sixteen lanes find one bit each, in the first half of a polynomial. */
struct gather {
    uint8_t bytes[16], masks[16];
} __attribute__((aligned(32)));

/* Defines `chain`, and on NEON the `gathers` of each link. */
#include KR_RING_HEADER(conjugates)

#endif
