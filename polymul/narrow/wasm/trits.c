/* Products modulo 3 on Wasm. The splits keep enough bits for the integer product. */
#include "polymul/narrow/vector/trits.h"
#include "common/vector/vector.h"
#include "polymul/tmvp/header.h"

#include TMVP_HEADER(pairs_trits)

#include "polymul/narrow/x86_wasm/words.h"

/* The quotient's error is at most 2n / (3 * 2^15), and it would take 1/6 to round wrongly. */
enum { THIRD = ((1 << 15) + 1) / 3 };

KR_INLINE kr_s16v exact(kr_u16v words)
{
    return (kr_s16v)(words << LOST_BITS) >> LOST_BITS;
}

KR_INLINE void multiply_rows(int8_t *out, const int8_t *a, const int8_t *upper, const int8_t *lower,
                             size_t count)
{
    KR_ALIGNED int16_t c[KR_PADDED];

    (void)count;
    product(c, a, upper, lower);
    const kr_s16v last = exact(kr_splat_u16(KR_WRAP ? (uint16_t)c[KR_N - 1] : 0));
    for (size_t i = 0; i < KR_PADDED; i += LANES) {
        const kr_s16v x = exact(kr_load_u16(c + i)) - last;
        kr_store_s16(c + i, x - 3 * kr_mulhi_round_s16(x, kr_splat_s16(THIRD)));
    }
    narrow((uint8_t *)out, c);
    memset(out + KR_N, 0, KR_PADDED - KR_N);
}

const size_t kr_multiply_trits_stack = DIAGONALS_STACK + PRODUCT_STACK;
