/* Every implementation gives what its set's default `ref` gives, on random and malformed inputs.
 *
 * A case is one operation on fresh inputs, run by one implementation and by `ref`. Implicit
 * rejection hides what a malformed input decrypts to, so the test also compares what is computed
 * from that: the inputs of the hashes, or for NTRU and NTRU Prime those of the products.
 *
 * Usage: [KEMRANK_SEED=N] test-memory-properties [CASES [PATTERN...]], with CASES for each
 * implementation. A case depends only on the seed, the id and its number. */
#include "tests/memory/exchange.h"
#include "tests/memory/planted.h"

enum damage { NONE, ONE_BIT, RANDOM_SPAN, CONSTANT_SPAN, RANDOM, CONSTANT, PERIODIC, DAMAGES };

/* The cases take these in turn, and the damages too: their numbers have no common factor. */
static const struct {
    enum operation operation;
    unsigned damaged; /* a bit for each part */
} plans[] = {
    {DECAPS, 1 << CT}, {ENCAPS, 1 << PK},           {DECAPS, 1 << SK | 1 << CT},
    {DECAPS, 1 << SK}, {ENCAPS, 1 << ENCAPS_COINS}, {KEYGEN, 1 << KEYGEN_COINS},
};

enum { CASES_PER_KEY = KR_COUNT(plans) * DAMAGES };

static unsigned long cases;
static uint64_t first_seed = 1;

static size_t below(uint64_t *seed, size_t limit)
{
    return (size_t)((uint64_t)test_random(seed) * limit >> 32);
}

/* Periodic bits put the same value, often an extreme one, in every coefficient of some width. */
static void fill_periodic(uint8_t *bytes, size_t count, uint64_t *seed)
{
    const size_t width = 10 + below(seed, 5), half = (size_t)1 << (width - 1);
    const size_t values[] = {half - 1, half, half + 1, 1, below(seed, 2 * half)};
    const size_t value = values[below(seed, KR_COUNT(values))];
    memset(bytes, 0, count);
    for (size_t bit = 0, place = 0; bit < 8 * count;
         bit++, place = place + 1 < width ? place + 1 : 0)
        bytes[bit / 8] |= (uint8_t)((value >> place & 1) << bit % 8);
}

static void spoil(uint8_t *bytes, size_t count, enum damage damage, uint64_t *seed)
{
    if (damage == RANDOM_SPAN || damage == CONSTANT_SPAN) {
        const size_t start = below(seed, 2) ? below(seed, count) : 0;
        bytes += start;
        count = 1 + below(seed, count - start);
    }
    if (damage == ONE_BIT)
        bytes[below(seed, count)] ^= (uint8_t)(1 << below(seed, 8));
    else if (damage == RANDOM_SPAN || damage == RANDOM)
        test_fill(seed, bytes, count);
    else if (damage == CONSTANT_SPAN || damage == CONSTANT)
        memset(bytes, below(seed, 2) ? 0xff : 0, count);
    else if (damage == PERIODIC)
        fill_periodic(bytes, count, seed);
}

/* FNV-1a. */
static uint64_t fold(uint64_t digest, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return digest;
}

static const kemrank_kem *tapped;
static uint64_t decrypted;

static void tapping_hash(const struct kr_hash_job *jobs, size_t count)
{
    tapped->hash(jobs, count);
    for (size_t i = 0; i < count; i++)
        decrypted = fold(decrypted, jobs[i].head, jobs[i].head_bytes);
}

static void fold_residues(const int16_t *a)
{
    const struct kr_ring *ring = tapped->multiplier->ring;
    for (size_t i = 0; i < ring->n; i++) {
        const unsigned residue = (uint16_t)(a[i] + ring->q) % ring->q;
        decrypted = fold(decrypted, &residue, sizeof residue);
    }
}

/* NTRU need not hash a message that it rejects, but it always multiplies c - Lift(m). */
static void tapping_prepare(void *lhs, const int16_t *a)
{
    fold_residues(a);
    tapped->multiplier->full->prepare_lhs(lhs, a);
}

/* NTRU Prime replaces an r of the wrong weight before it hashes that. This sees f as well. */
static void tapping_prepare_small(void *rhs, const int16_t *b)
{
    fold_residues(b);
    tapped->multiplier->small->prepare_rhs(rhs, b);
}

/* The implementation, changed so that its decapsulation leaves a digest in `decrypted`. */
static const kemrank_kem *tap(const kemrank_kem *kem)
{
    static kemrank_kem copy;
    static struct kr_multiplier multiplier;
    static struct kr_product full, small;
    tapped = kem;
    copy = *kem;
    if (strcmp(kem->family, "ntru") == 0) {
        multiplier = *kem->multiplier;
        full = *multiplier.full;
        full.prepare_lhs = tapping_prepare;
        multiplier.full = &full;
        copy.multiplier = &multiplier;
    } else if (strcmp(kem->family, "ntruprime") == 0) {
        multiplier = *kem->multiplier;
        small = *multiplier.small;
        small.prepare_rhs = tapping_prepare_small;
        multiplier.small = &small;
        copy.multiplier = &multiplier;
    } else {
        copy.hash = tapping_hash;
    }
    return &copy;
}

struct outcome {
    int status;
    uint64_t decrypted;
    struct exchange exchange;
};

/* Outputs start as `junk`, which shows any byte that is not written. */
static void run(struct outcome *outcome, const kemrank_kem *kem, enum operation operation,
                uint8_t *const inputs[PARTS], int junk)
{
    uint8_t *part[PARTS];
    for (int p = 0; p < PARTS; p++)
        part[p] = writes(operation, p) ? memset(outcome->exchange.part[p], junk, part_bytes(kem, p))
                                       : inputs[p];
    decrypted = 0;
    outcome->status = perform_at(operation == DECAPS ? tap(kem) : kem, operation, part);
    outcome->decrypted = decrypted;
}

static const kemrank_kem *reference_of(const kemrank_kem *kem)
{
    char id[64];
    snprintf(id, sizeof id, "%.*s/ref", (int)strcspn(kem->id, "/"), kem->id);
    return kemrank_find(id);
}

static void check_case(const kemrank_kem *kem, const kemrank_kem *reference,
                       const struct exchange *valid, unsigned long number, uint64_t *seed)
{
    static struct exchange in;
    static struct outcome got, want;
    const enum operation operation = plans[number % KR_COUNT(plans)].operation;
    uint8_t *inputs[PARTS];

    for (int p = 0; p < PARTS; p++) {
        inputs[p] = memcpy(in.part[p], valid->part[p], part_bytes(kem, p));
        if (reads(operation, p) && (p == KEYGEN_COINS || p == ENCAPS_COINS))
            test_fill(seed, in.part[p], part_bytes(kem, p));
        if (plans[number % KR_COUNT(plans)].damaged >> p & 1)
            spoil(in.part[p], part_bytes(kem, p), number % DAMAGES, seed);
    }
    run(&got, kem, operation, inputs, 0x55);
    run(&want, reference, operation, inputs, 0xaa);

    const char *difference = got.decrypted != want.decrypted ? "what it decrypts" : NULL;
    for (int p = 0; p < PARTS; p++)
        if (writes(operation, p) &&
            memcmp(got.exchange.part[p], want.exchange.part[p], part_bytes(kem, p)) != 0)
            difference = "its output";
    if (got.status != want.status)
        difference = "its status";
    EXPECT(!difference, "%s: %s differs from %s in %s (KEMRANK_SEED=%llu, case %lu)", kem->id,
           operation_names[operation], reference->id, difference, (unsigned long long)first_seed,
           number);
}

static void check(const kemrank_kem *kem)
{
    static struct exchange valid;
    const kemrank_kem *reference = reference_of(kem);
    uint64_t seed = fold(first_seed, kem->id, strlen(kem->id));
    for (unsigned long number = 0; number < cases; number++) {
        if (number % CASES_PER_KEY == 0)
            complete(&valid, kem, test_random(&seed));
        check_case(kem, reference, &valid, number, &seed);
    }
}

#ifndef __wasm__ /* which cannot fork */

/* Wrong only for ciphertexts that no encapsulation gives. */
static void mishandle_constant(uint8_t *ss, const uint8_t *ct, size_t ct_bytes)
{
    ss[0] ^= memcmp(ct, ct + 1, ct_bytes - 1) == 0;
}

static const struct kr_scheme *sound;

/* Misreads a constant secret key. It rejects all the same, and with the same secret. */
static int misread_key(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                       void *open)
{
    static uint8_t misread[KR_MAX_COIN_BYTES];
    uint64_t seed = 1;
    memcpy(misread, sk, sound->sk_bytes);
    if (memcmp(sk, sk + 1, sound->sk_bytes - 1) == 0)
        test_fill(&seed, misread, 64);
    return sound->decaps(kem, ss, ct, misread, open);
}

static void expect_planted_faults_caught(const kemrank_kem *kem)
{
    static struct kr_scheme scheme;
    static kemrank_kem faulty;
    cases = 8 * (unsigned long)CASES_PER_KEY;
    expect_caught(check, plant(kem, mishandle_constant), "in its output");

    sound = kem->scheme;
    scheme = *sound;
    scheme.decaps = misread_key;
    faulty = *kem;
    faulty.scheme = &scheme;
    expect_caught(check, &faulty, "in what it decrypts");
}

#endif

int main(int argc, char **argv)
{
    enum { SKIPPED = 77 };
    const unsigned long wanted = choose(argc, argv, EMULATED ? 12 : CASES_PER_KEY);
    if (!reference_of(next_chosen(NULL)))
        return SKIPPED;
#ifndef __wasm__
    const char *family = "";
    FOR_EACH_CHOSEN (kem) {
        if (strcmp(kem->family, family) != 0)
            expect_planted_faults_caught(kem);
        family = kem->family;
    }
#endif

    const char *seed = getenv("KEMRANK_SEED");
    unsigned long total = 0;
    first_seed = seed ? strtoull(seed, NULL, 0) : first_seed;
    cases = wanted;
    FOR_EACH_CHOSEN (kem) {
        if (kem != reference_of(kem)) {
            check(kem);
            total += cases;
        }
    }
    EXPECT(total > 0, "only the references were chosen");
    printf("%lu cases agree\n", total);
    return 0;
}
