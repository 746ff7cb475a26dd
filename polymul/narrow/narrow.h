/* The products of low precision of NTRU and NTRU Prime, in vectors. They run in constant time.
 *
 * Polynomials are arrays of KR_PADDED bytes whose entries from n on are zero, in operands and in
 * results. A result may be one of the operands. */
#ifndef KR_NARROW_H
#define KR_NARROW_H

#include "polymul/ring.h"

#define kr_multiply_bytes KR_RING_NAME(multiply_bytes)
#define kr_multiply_trits KR_RING_NAME(multiply_trits)
#define kr_multiply_bytes_stack KR_RING_NAME(multiply_bytes_stack)
#define kr_multiply_trits_stack KR_RING_NAME(multiply_trits_stack)

/* out = a * b modulo (2^bits, x^n - 1), for a public 1 <= bits <= 7. Higher bits are ignored in the
 * operands and arbitrary in the result. Fewer bits may cost less. */
void kr_multiply_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, unsigned bits);

/* out = a * b modulo (3, 1 + x + ... + x^(n-1)), so its last coefficient is zero. The operands'
 * need not be. All values are -1, 0 or 1, except that the coefficients from a public `count` <= n
 * to n - 2 are arbitrary. A lower count may cost less.
 *
 * In NTRU Prime's ring the product is modulo (3, x^n - x - 1), and `count` is n. */
void kr_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b, size_t count);

/* The stack that each takes. See common/stack.h. */
extern const size_t kr_multiply_bytes_stack, kr_multiply_trits_stack;

#endif
