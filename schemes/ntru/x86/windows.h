/* Defines the function PRODUCT for carryless.c, which includes this once for each width. It works
 * on vectors of the type WORDS, with the intrinsics that OPERATION and MULTIPLY name.
 *
 * With two periods of `a` end to end, each word of `b` multiplies one window of them, and the sum
 * needs no reduction. Sums start one word early, for the high half that carries into word 0. */

/* Writes the first `bits` bits of a*b, and then zeros. */
KR_INLINE void PRODUCT(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                       size_t bits)
{
    enum { LANES = sizeof(WORDS) / sizeof(uint64_t), VECTORS = NTRU_WORDS / LANES + 1 };
    uint64_t periods[2 * NTRU_WORDS + LANES];
    KR_UNROLL
    for (size_t i = 0; i < NTRU_WORDS; i++) {
        const uint64_t below = i ? a->words[i - 1] : 0;
        periods[i] = a->words[i] << NTRU_SPARE_BITS | below >> (64 - NTRU_SPARE_BITS);
        periods[NTRU_WORDS + i] = a->words[i];
    }
    memset(&periods[2 * NTRU_WORDS], 0, sizeof(WORDS));

    const size_t count = (bits + 63) >> 6;
    WORDS even[VECTORS] = {0}, odd[VECTORS] = {0};
#pragma GCC unroll 1
    for (size_t j = 0; j < NTRU_WORDS; j++) {
        const WORDS factor = (WORDS){0} + (long long)b->words[j];
        KR_UNROLL
        for (size_t i = 0; LANES * i <= count; i++) {
            WORDS window;
            memcpy(&window, &periods[NTRU_WORDS - 1 - j + LANES * i], sizeof window);
            even[i] ^= MULTIPLY(window, factor, 0);
            if (LANES * i < count)
                odd[i] ^= MULTIPLY(window, factor, 1);
        }
    }

    uint64_t low[LANES * VECTORS], high[LANES * VECTORS];
    KR_UNROLL
    for (size_t i = 0; LANES * i <= count; i++) {
        const WORDS lows = OPERATION(unpacklo_epi64)(even[i], odd[i]);
        const WORDS highs = OPERATION(unpackhi_epi64)(even[i], odd[i]);
        memcpy(&low[LANES * i], &lows, sizeof lows);
        memcpy(&high[LANES * i], &highs, sizeof highs);
    }
    KR_UNROLL
    for (size_t i = 0; i < KR_COUNT(out->words); i++)
        out->words[i] = i < count ? (low[i + 1] ^ high[i]) & first_bits(bits, i) : 0;
}

#undef PRODUCT
#undef WORDS
#undef OPERATION
#undef MULTIPLY
