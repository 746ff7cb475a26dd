/* Products modulo 3 on x86 and Wasm. The splits keep enough bits for the integer product. */
#include "common/vector/vector.h"
#include "polymul/narrow/narrow.h"
#include "polymul/tmvp/header.h"

#include TMVP_HEADER(pairs_trits)

#include "polymul/narrow/x86_wasm/words.h"

/* The quotient's error is at most n / (3 * 2^15), and it would take 1/6 to round wrongly. */
enum { THIRD = ((1 << 15) + 1) / 3 };

void kr_multiply_trits(int8_t *out, const int8_t *a, const int8_t *b)
{
    KR_ALIGNED int16_t c[KR_PADDED];

    product(c, a, b);
    for (size_t i = 0; i < KR_PADDED; i += LANES) {
        const kr_s16v exact = (kr_s16v)(kr_load_u16(c + i) << LOST_BITS) >> LOST_BITS;
        kr_store_s16(c + i, exact - 3 * kr_mulhi_round_s16(exact, kr_splat_s16(THIRD)));
    }
    narrow((uint8_t *)out, c);
}

const size_t kr_multiply_trits_stack = PRODUCT_STACK;
