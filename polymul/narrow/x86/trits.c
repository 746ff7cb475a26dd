/* Products modulo 3 on x86, bitsliced, with byte shuffles as the multipliers.
 *
 * The rows of the Toeplitz matrix are cut into eight bands of `height` rows, and bit r of a byte
 * belongs to band r. Row i of every band is then the sum over j of D[j] * a[i + j], where the bytes
 * D[j] hold eight diagonals. Two terms of that sum have only eight nonzero values, whatever i is.
 * So those go in a table, and one shuffle looks them up for sixteen rows. Each part of a vector
 * does that for its own j, and the parts are added at the end.
 *
 * The first band starts at row -1, which in a cyclic ring is the last. */
#include "polymul/narrow/vector/trits.h"
#include "common/vector/vector.h"

enum {
    BANDS = 8,
    PART = 16, /* bytes */
    WIDTH = KR_LANES8,
    MOST_HEIGHT = KR_ROUND_UP(KR_N + 1, (BANDS * PART)) / BANDS,
    MOST_ROWS = BANDS * MOST_HEIGHT,
    /* The sum starts at j = -LEAD. In a cyclic ring `a` repeats, and otherwise zeros surround it.
     */
    LEAD = KR_WRAP ? 0 : MOST_HEIGHT,
    TERMS = KR_ROUND_UP(LEAD + KR_N, WIDTH),
    DEGREE = KR_N - (KR_WRAP == 1), /* of the modulus */
    PLACES = KR_ROUND_UP(TERMS + MOST_HEIGHT, WIDTH),
};

/* A zero is not negative. */
struct trits {
    kr_u8v nonzero, negative;
};

KR_INLINE struct trits add(struct trits x, struct trits y)
{
#if KR_X86 == 512
    const kr_u8v odd = KR_LOGIC(y.negative, x.nonzero, x.negative, KR_A ^ KR_B ^ KR_C);
    return (struct trits){
        KR_LOGIC(x.nonzero, y.nonzero, odd, (KR_A ^ KR_B) | KR_C),
        KR_LOGIC(x.negative, y.nonzero, odd, (KR_A & ~KR_B) | (~KR_A & KR_B & KR_C))};
#else
    const kr_u8v u = x.nonzero ^ y.negative, v = x.negative ^ y.nonzero;
    return (struct trits){(u ^ x.negative) | (v ^ y.negative), u & v};
#endif
}

KR_INLINE kr_u8v shuffle(kr_u8v table, kr_u8v indices)
{
    return (kr_u8v)KR_X(shuffle_epi8)((kr_xv)table, (kr_xv)indices);
}

#define IN_EACH_PART(...) ((kr_u8v)kr_repeat_part(_mm_setr_epi8(__VA_ARGS__)))

/* Part k moves to k ^ change. */
KR_INLINE kr_u8v exchange_parts(kr_u8v x, unsigned change)
{
#if KR_X86 == 512
    const kr_u64v lane = {0, 1, 2, 3, 4, 5, 6, 7};
    return (kr_u8v)_mm512_permutexvar_epi64((kr_xv)(lane ^ (2 * change)), (kr_xv)x);
#else
    (void)change;
    return (kr_u8v)_mm256_permute2x128_si256((kr_xv)x, (kr_xv)x, 1);
#endif
}

/* Writes n values within 2 backwards from `end`. Modulo 3, each gives bit 0 if it is nonzero, and
 * bit 4 if it is negative. */
KR_INLINE void encode_backwards(uint8_t *end, const int8_t *t)
{
    const kr_u8v codes = IN_EACH_PART(0x01, 0x11, 0, 0x01, 0x11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    const kr_u8v backwards = IN_EACH_PART(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
#pragma GCC unroll 1
    for (size_t next = 0; next < KR_N; next += WIDTH) {
        const size_t i = next < KR_N - WIDTH ? next : KR_N - WIDTH;
        const kr_u8v x = shuffle(shuffle(codes, kr_load_u8(t + i) + 2), backwards);
        kr_store_u8(end - WIDTH - i, exchange_parts(x, WIDTH / PART - 1));
    }
}

/* For each two neighbours of `a`, their entry in a part's lower table, and in its upper one. */
KR_INLINE void find_entries(uint8_t entries[2][PLACES + WIDTH], const int8_t *a)
{
    enum { ZERO = -128 };
    const kr_u8v by_pair = IN_EACH_PART(6, 4, 3, 5, ZERO, 1, 7, 0, 2, 0, 0, 0, 0, 0, 0, 0);
    uint8_t *copy = entries[1];
    memset(copy, 0, LEAD);
    memcpy(copy + LEAD, a, KR_N);
    if (KR_WRAP)
        memcpy(copy + KR_N, a, PLACES + 1 - KR_N);
    else
        memset(copy + LEAD + KR_N, 0, PLACES + 1 - LEAD - KR_N);
#pragma GCC unroll 1
    for (size_t i = 0; i < PLACES; i += WIDTH) {
        const kr_u8v first = kr_load_u8(copy + i), second = kr_load_u8(copy + i + 1);
        const kr_u8v x = shuffle(by_pair, first + first + first + second + 4);
        kr_store_u8(&entries[0][i], x);
        kr_store_u8(&entries[1][i], x | 8);
    }
}

/* A vector of D, from the codes of band 0. Those of each next band lie `height` earlier. */
KR_INLINE struct trits slice(const uint8_t *codes, size_t height)
{
    kr_u16v halves[2] = {0};
    KR_UNROLL
    for (int band = BANDS - 1; band >= 0; band--)
        halves[band >> 2] += halves[band >> 2] + kr_load_u16(codes - band * height);
    return (struct trits){(kr_u8v)((halves[0] & 0x0f0f) | (halves[1] << 4 & 0xf0f0)),
                          (kr_u8v)((halves[0] >> 4 & 0x0f0f) | (halves[1] & 0xf0f0))};
}

/* Turns four vectors of two entries for each table into whole tables, two to a part. */
KR_INLINE void transpose(kr_u8v out[4], kr_u8v a, kr_u8v b, kr_u8v c, kr_u8v d)
{
    const kr_xv ab[2] = {KR_X(unpacklo_epi16)((kr_xv)a, (kr_xv)b),
                         KR_X(unpackhi_epi16)((kr_xv)a, (kr_xv)b)};
    const kr_xv cd[2] = {KR_X(unpacklo_epi16)((kr_xv)c, (kr_xv)d),
                         KR_X(unpackhi_epi16)((kr_xv)c, (kr_xv)d)};
    KR_UNROLL
    for (size_t i = 0; i < 2; i++) {
        out[2 * i] = (kr_u8v)KR_X(unpacklo_epi32)(ab[i], cd[i]);
        out[2 * i + 1] = (kr_u8v)KR_X(unpackhi_epi32)(ab[i], cd[i]);
    }
}

/* Each two neighbours x and y of D give the table x, y, x + y, y - x, and then their negatives. */
struct tables {
    kr_u8v nonzero[4], negative[4];
};

KR_INLINE struct tables tabulate(struct trits d)
{
    const kr_u8v positive = d.nonzero ^ d.negative;
    const kr_u8v neighbour = IN_EACH_PART(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
    const kr_u16v signs = (kr_u16v)d.negative >> 8 | (kr_u16v)positive << 8;
    const struct trits sums = add(d, (struct trits){shuffle(d.nonzero, neighbour), (kr_u8v)signs});
    struct tables t;
    transpose(t.nonzero, d.nonzero, sums.nonzero, d.nonzero, sums.nonzero);
    transpose(t.negative, d.negative, sums.negative, positive, sums.nonzero ^ sums.negative);
    return t;
}

KR_INLINE struct trits look_up(const struct tables *t, size_t i, const uint8_t *entries)
{
    kr_u8v indices = kr_load_u8(entries);
    KR_PIN(indices); /* GCC would load them twice, across a cache line each time */
    return (struct trits){shuffle(t->nonzero[i], indices), shuffle(t->negative[i], indices)};
}

KR_INLINE struct trits four_terms(const struct tables *t, size_t i, const uint8_t *entries)
{
    return add(look_up(t, i, entries + 4 * i), look_up(t, i, entries + PLACES + WIDTH + 4 * i + 2));
}

/* Adds the parts of x. Every part gets the sum. */
KR_INLINE struct trits add_parts(struct trits x)
{
    KR_UNROLL
    for (unsigned change = 1; change < WIDTH / PART; change *= 2)
        x = add(x, (struct trits){exchange_parts(x.nonzero, change),
                                  exchange_parts(x.negative, change)});
    return x;
}

/* Writes sixteen rows of each band. */
KR_INLINE void unslice(int8_t *rows, struct trits x, size_t height)
{
    __m128i nonzero, negative;
    memcpy(&nonzero, &x.nonzero, PART);
    memcpy(&negative, &x.negative, PART);
    KR_UNROLL
    for (int band = BANDS - 1; band >= 0; band--) {
        const __m128i ones = _mm_srli_epi16(nonzero, band) & _mm_set1_epi8(1);
        _mm_storeu_si128((void *)(rows + band * height),
                         ones | _mm_cmpgt_epi8(_mm_setzero_si128(), negative));
        negative = _mm_add_epi8(negative, negative);
    }
}

struct scratch {
    KR_ALIGNED uint8_t codes[MOST_ROWS + TERMS]; /* t[k] is at MOST_ROWS - 1 - k */
    KR_ALIGNED uint8_t entries[2][PLACES + WIDTH];
    struct trits sums[MOST_HEIGHT / PART];
};

KR_INLINE void sum_terms(struct scratch *s, size_t height)
{
    memset(s->sums, 0, sizeof s->sums);
#pragma GCC unroll 1
    for (size_t term = 0; term < TERMS; term += WIDTH) {
        struct trits d = slice(&s->codes[MOST_ROWS - LEAD + term], height);
        if (KR_WRAP && term == TERMS - WIDTH) {
            kr_u8v before_n = {0};
            memset(&before_n, 0xff, KR_N % WIDTH);
            d = (struct trits){d.nonzero & before_n, d.negative & before_n};
        }
        const struct tables t = tabulate(d);
        const uint8_t *entries = &s->entries[0][term];
#pragma GCC unroll 1
        for (struct trits *sum = s->sums; sum < s->sums + height / PART; sum++, entries += PART) {
            struct trits x = *sum;
            KR_UNROLL
            for (size_t i = 0; i < 4; i++)
                x = add(x, four_terms(&t, i, entries));
            *sum = x;
        }
    }
}

KR_INLINE void multiply_rows(int8_t *out, const int8_t *a, const int8_t *upper, const int8_t *lower,
                             size_t count)
{
    const size_t height = PART * (count / (BANDS * PART) + 1);
    struct scratch s;

    memset(s.codes, 0, MOST_ROWS - KR_N);
    encode_backwards(s.codes + MOST_ROWS, upper);
    encode_backwards(s.codes + MOST_ROWS + KR_N, lower);
    memset(s.codes + MOST_ROWS + KR_N, 0, TERMS - KR_N);
    find_entries(s.entries, a);
    sum_terms(&s, height);

    /* Minus row -1, in every bit. */
    struct trits offset = {{0}, {0}};
    if (KR_WRAP) {
        const struct trits first = add_parts(s.sums[0]);
        offset.nonzero -= kr_splat_u8(first.nonzero[0] & 1);
        offset.negative -= kr_splat_u8((first.nonzero[0] ^ first.negative[0]) & 1);
    }
    int8_t *rows = (int8_t *)s.codes;
#pragma GCC unroll 1
    for (size_t row = 0; row < height; row += PART)
        unslice(rows + row, add(add_parts(s.sums[row / PART]), offset), height);
    memcpy(out, rows + 1, DEGREE);
    memset(out + DEGREE, 0, KR_PADDED - DEGREE);
}

const size_t kr_multiply_trits_stack = DIAGONALS_STACK + sizeof(struct scratch) + 4 * WIDTH;
