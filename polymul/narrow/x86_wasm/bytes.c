/* Products modulo a small power of two on x86 and Wasm. One chain of splits serves all widths. */
#include "common/vector/vector.h"
#include "polymul/narrow/narrow.h"
#include "polymul/tmvp/header.h"

#include TMVP_HEADER(pairs_bytes)

#include "polymul/narrow/x86_wasm/words.h"

void kr_multiply_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, unsigned bits)
{
    KR_ALIGNED int16_t c[KR_PADDED];

    (void)bits;
    product(c, (const int8_t *)a, (const int8_t *)b, (const int8_t *)b);
    narrow(out, c);
}

const size_t kr_multiply_bytes_stack = PRODUCT_STACK;
