/* NTRU-HPS and NTRU-HRSS: KeyGen, Encaps and Decaps of the round-3 specification.
 *
 * Steps that hold polynomials are never inlined. So each shares its stack with the steps before and
 * after it, and there is less to wipe. */
#include "schemes/kem.h"
#include "common/ct.h"
#include "schemes/ntru/products.h"

/* Trits(r) || Trits(m) */
#define PLAINTEXT_BYTES (2 * NTRU_TRIT_BYTES)
/* The steps nest more frames than the wiper's margin allows for. x86 aligns each to a vector. */
#define FRAMES (KR_X86 ? 768 : 256)

_Static_assert(NTRU_SAMPLE_BYTES + NTRU_Z_BYTES <= KR_MAX_COIN_BYTES, "too many coins");

/* Samples m, or g before HRSS correlates it, from the coins that follow those of r or f. */
static void sample_second(struct ntru_ternary *out, const uint8_t coins[NTRU_SAMPLE_BYTES])
{
#if NTRU_HRSS
    ntru_sample_iid(out, coins + NTRU_IID_BYTES);
#else
    ntru_sample_fixed_type(out, coins + NTRU_IID_BYTES);
#endif
}

static struct kr_hash_job secret_job(uint8_t *secret, const uint8_t *head, uint16_t head_bytes,
                                     const uint8_t *tail, uint16_t tail_bytes)
{
    return (struct kr_hash_job){.function = KR_SHA3_256,
                                .head = head,
                                .head_bytes = head_bytes,
                                .tail = tail,
                                .tail_bytes = tail_bytes,
                                .out = secret,
                                .out_bytes = KR_SHARED_SECRET_BYTES};
}

static KR_NOINLINE void write_f_3(uint8_t *sk, const struct ntru_ternary *f)
{
    struct ntru_ternary f_3;
    ntru_invert_mod_3(&f_3, f);
    ntru_pack_trits(sk + NTRU_SK_F_3, &f_3);
}

/* s = 1/f + 1/G = (f + G) / (f*G), modulo (q, Phi). Returns 1, or 0 if f*G and so s are zero. */
static KR_NOINLINE unsigned add_inverses(const struct kr_multiplier *multiplier,
                                         struct ntru_poly *s, const struct ntru_ternary *f,
                                         const struct ntru_ternary *g)
{
    struct ntru_poly sum, product;
    ntru_widen(&sum, g);
    ntru_times_g_factor(&sum);
    multiply_ternary(multiplier, &product, &sum, f);
    for (size_t i = 0; i < KR_PADDED; i++)
        sum.c[i] = (int16_t)(sum.c[i] + f->c[i]);

    ntru_start_inverse(s, &product);
    multiply(multiplier, multiplier->full, &product, &product, s);
    ntru_finish_inverse(s, &product);
    multiply(multiplier, multiplier->full, s, s, &sum);
    return kr_opaque((product.c[0] ^ product.c[KR_N - 1]) & 1);
}

/* Subtracts `times` 1 - Phi/n, which is 1 modulo Phi and 0 modulo x - 1. */
static void subtract_one(struct ntru_poly *a, unsigned times)
{
    unsigned inverse = KR_N; /* of n, to 3 bits and then to 6, 12 and 24 */
    for (int step = 0; step < 3; step++)
        inverse *= 2 - KR_N * inverse;
    const uint16_t share = (uint16_t)(times * inverse);
    for (size_t i = 0; i < KR_N; i++)
        a->c[i] = (int16_t)(a->c[i] + share);
    a->c[0] = (int16_t)(a->c[0] - times);
}

/* h = G/f = s*G - 1 and h_q = f/G = s*f - 1, where `one` is from add_inverses. Destroys s. */
static KR_VARIABLE_FRAME KR_NOINLINE void write_quotients(const struct kr_multiplier *multiplier,
                                                          uint8_t *pk, uint8_t *sk,
                                                          struct ntru_poly *s, unsigned one,
                                                          const struct ntru_ternary *f,
                                                          const struct ntru_ternary *g)
{
    KR_SCRATCH(prepared, prepared_bytes(multiplier), 1);
    prepare(multiplier, prepared, s);

    struct ntru_poly *h = s;
    ntru_widen(h, g);
    multiply_prepared(multiplier, h, prepared);
    ntru_times_g_factor(h);
    subtract_one(h, one);
    ntru_pack(pk, h);

    struct ntru_poly *h_q = s;
    ntru_widen(h_q, f);
    multiply_prepared(multiplier, h_q, prepared);
    ntru_reduce_mod_phi(h_q);
    h_q->c[0] = (int16_t)(h_q->c[0] - one);
    ntru_pack(sk + NTRU_SK_H_Q, h_q);
}

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    const struct kr_multiplier *m = kem->multiplier;
    const size_t f_3 = sizeof(struct ntru_ternary) + ntru_invert_mod_3_stack();
    const size_t inverses =
        sizeof(struct ntru_poly[2]) + kr_larger(ntru_inverse_stack(), multiply_stack(m));
    const size_t quotients = prepared_bytes(m) + multiply_prepared_stack(m);
    const size_t steps =
        kr_larger(kr_larger(NTRU_SAMPLE_STACK, f_3), kr_larger(inverses, quotients));
    const size_t own = sizeof(struct ntru_ternary[2]) + sizeof(struct ntru_poly);
    return (struct kr_memory){.stack_bytes = own + steps + FRAMES};
}

/* KeyGen. One inversion modulo q serves both h and h_q. */
static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    struct ntru_ternary f, g;
    struct ntru_poly s;
    (void)open;

    ntru_sample_iid(&f, coins);
    sample_second(&g, coins);
#if NTRU_HRSS
    ntru_correlate(&f);
    ntru_correlate(&g);
#endif
    ntru_pack_trits(sk + NTRU_SK_F, &f);
    write_f_3(sk, &f);
    const unsigned one = add_inverses(kem->multiplier, &s, &f, &g);
    write_quotients(kem->multiplier, pk, sk, &s, one, &f, &g);
    memcpy(sk + NTRU_SK_Z, coins + NTRU_SAMPLE_BYTES, NTRU_Z_BYTES);
    return KEMRANK_OK;
}

/* What encapsulation holds that is public. */
struct public_key {
    struct ntru_poly h;
    KR_ALIGNED uint8_t prepared[];
};

/* A prepared public key is h as the multiplier's operand. `open` has room for h. */
static int prepare_pk(const kemrank_kem *kem, void *key, const uint8_t *pk, void *open)
{
    ntru_unpack_sum_zero(open, pk);
    prepare(kem->multiplier, key, open);
    return KEMRANK_OK;
}

/* Samples r, and writes ss = SHA3-256(Trits(r) || Trits(m)). */
static KR_NOINLINE void sample_r_and_hash(const kemrank_kem *kem, struct ntru_poly *wide_r,
                                          uint8_t *ss, const struct ntru_ternary *m,
                                          const uint8_t *coins)
{
    struct ntru_ternary r;
    uint8_t plaintext[PLAINTEXT_BYTES];
    ntru_sample_iid(&r, coins);
    ntru_pack_trits(plaintext, &r);
    ntru_pack_trits(plaintext + NTRU_TRIT_BYTES, m);
    ntru_widen(wide_r, &r);
    const struct kr_hash_job job = secret_job(ss, plaintext, PLAINTEXT_BYTES, NULL, 0);
    kem->hash(&job, 1);
}

/* c = r*h + Lift(m) */
static KR_NOINLINE void encrypt(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                                const struct ntru_ternary *m, const uint8_t *coins)
{
    struct ntru_poly c;
    sample_r_and_hash(kem, &c, ss, m, coins);
    multiply_prepared(kem->multiplier, &c, key);
    ntru_add_lift(&c, m, 1);
    ntru_pack(ct, &c);
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    const struct kr_multiplier *m = kem->multiplier;
    const size_t hashing = sizeof(struct ntru_ternary) + PLAINTEXT_BYTES + *kem->hash_stack;
    const size_t encrypting =
        sizeof(struct ntru_poly) + kr_larger(hashing, multiply_prepared_stack(m));
    const size_t steps = kr_larger(NTRU_SAMPLE_STACK, encrypting);
    return (struct kr_memory){.open_bytes = sizeof(struct public_key) + prepared_bytes(m),
                              .stack_bytes = sizeof(struct ntru_ternary) + steps};
}

/* Encaps */
static int encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const void *key,
                           const uint8_t *coins, void *open)
{
    struct ntru_ternary m;
    (void)open;

    sample_second(&m, coins);
    encrypt(kem, ct, ss, key, &m, coins);
    return KEMRANK_OK;
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    struct public_key *key = open;
    prepare_pk(kem, key->prepared, pk, &key->h);
    return encaps_prepared(kem, ct, ss, key->prepared, coins, NULL);
}

/* A prepared secret key. The operands are those of f, as a small one, and then of h_q. Below, a
 * function that takes `sk` and `prepared` is given just one of them. */
struct prepared_sk {
    struct ntru_ternary f_3;
    uint8_t z[NTRU_Z_BYTES];
    KR_ALIGNED uint8_t operands[];
};

static int prepare_sk(const kemrank_kem *kem, void *key, const uint8_t *sk, void *open)
{
    const struct kr_multiplier *m = kem->multiplier;
    struct prepared_sk *prepared = key;
    struct ntru_ternary f;
    struct ntru_poly wide;
    (void)open;

    ntru_unpack_trits(&f, sk + NTRU_SK_F);
    ntru_widen(&wide, &f);
    m->small->prepare_rhs(prepared->operands, wide.c);
    ntru_unpack_reduced(&wide, sk + NTRU_SK_H_Q);
    m->full->prepare_rhs(prepared->operands + m->small->rhs_bytes, wide.c);
    ntru_unpack_trits(&prepared->f_3, sk + NTRU_SK_F_3);
    memcpy(prepared->z, sk + NTRU_SK_Z, NTRU_Z_BYTES);
    return KEMRANK_OK;
}

/* a = S3(c * f) */
static KR_NOINLINE void times_f(const struct kr_multiplier *m, struct ntru_ternary *a,
                                const struct ntru_poly *c, const uint8_t *sk,
                                const struct prepared_sk *prepared)
{
    struct ntru_poly product;
    if (prepared) {
        multiply_by(m, m->small, &product, c, prepared->operands);
    } else {
        ntru_unpack_trits(a, sk + NTRU_SK_F);
        multiply_ternary(m, &product, c, a);
    }
    ntru_reduce_mod_3(a, &product);
}

/* a = S3(a * f_3) */
static KR_NOINLINE void times_f_3(struct ntru_ternary *a, const uint8_t *sk,
                                  const struct prepared_sk *prepared)
{
    struct ntru_ternary f_3;
    if (!prepared)
        ntru_unpack_trits(&f_3, sk + NTRU_SK_F_3);
    ntru_multiply_mod_3(a, a, prepared ? &prepared->f_3 : &f_3);
}

/* r = b * h_q modulo (q, Phi). Returns a mask that is set unless that is ternary. */
static KR_NOINLINE uint32_t times_h_q(const struct kr_multiplier *m, struct ntru_ternary *r,
                                      const struct ntru_poly *b, const uint8_t *sk,
                                      const struct prepared_sk *prepared)
{
    struct ntru_poly product;
    if (prepared) {
        multiply_by(m, m->full, &product, b, prepared->operands + m->small->rhs_bytes);
    } else {
        ntru_unpack_reduced(&product, sk + NTRU_SK_H_Q);
        multiply(m, m->full, &product, b, &product);
    }
    return ntru_narrow(r, &product);
}

#if KR_VECTORS

/* The padded plaintext, in blocks of SHA3-256. */
#define FIRST_BYTES KR_ROUND_UP(PLAINTEXT_BYTES + 1, KR_SHAKE256_RATE)
#define SECRET_STACK (FIRST_BYTES + sizeof(struct kr_sponge) + KR_SHARED_SECRET_BYTES)
_Static_assert(FIRST_BYTES < NTRU_Z_BYTES + NTRU_POLY_BYTES, "z || ct must be the longer input");

/* ss = SHA3-256(plaintext), or SHA3-256(z || ct) if the mask `invalid` is set. One sponge serves
 * both: the mask chooses its first blocks, and then whether it is read after those or at the end.
 */
static KR_NOINLINE void write_secret(const kemrank_kem *kem, uint8_t *ss, const uint8_t *plaintext,
                                     const uint8_t *z, const uint8_t *ct, uint32_t invalid)
{
    enum { TAKEN = FIRST_BYTES - NTRU_Z_BYTES };
    KR_ALIGNED uint8_t first[FIRST_BYTES];
    uint8_t rejection[KR_SHARED_SECRET_BYTES];
    struct kr_sponge sponge = {{0}};

    memcpy(first, plaintext, PLAINTEXT_BYTES);
    memset(first + PLAINTEXT_BYTES, 0, FIRST_BYTES - PLAINTEXT_BYTES);
    first[PLAINTEXT_BYTES] = 0x06;
    first[FIRST_BYTES - 1] |= 0x80;
    kr_copy_if(first, z, NTRU_Z_BYTES, invalid);
    kr_copy_if(first + NTRU_Z_BYTES, ct, TAKEN, invalid);

    struct kr_hash_job job = {KR_SHA3_256, .head = first, .head_bytes = FIRST_BYTES,
                              .sponge = &sponge};
    kem->hash(&job, 1);
    memcpy(ss, sponge.words, KR_SHARED_SECRET_BYTES);
    job = secret_job(rejection, ct + TAKEN, NTRU_POLY_BYTES - TAKEN, NULL, 0);
    job.sponge = &sponge;
    kem->hash(&job, 1);
    kr_copy_if(ss, rejection, KR_SHARED_SECRET_BYTES, invalid);
}

#else

#define SECRET_STACK KR_SHARED_SECRET_BYTES

/* ss = SHA3-256(plaintext), or SHA3-256(z || ct) if the mask `invalid` is set. */
static void write_secret(const kemrank_kem *kem, uint8_t *ss, const uint8_t *plaintext,
                         const uint8_t *z, const uint8_t *ct, uint32_t invalid)
{
    uint8_t rejection[KR_SHARED_SECRET_BYTES];
    const struct kr_hash_job jobs[] = {
        secret_job(rejection, z, NTRU_Z_BYTES, ct, NTRU_POLY_BYTES),
        secret_job(ss, plaintext, PLAINTEXT_BYTES, NULL, 0),
    };
    kem->hash(jobs, KR_COUNT(jobs));
    kr_copy_if(ss, rejection, KR_SHARED_SECRET_BYTES, invalid);
}

#endif

/* `multiplying` is the stack of a product modulo q. */
static struct kr_memory decapsulate_memory(const kemrank_kem *kem, size_t multiplying)
{
    const size_t mod_q = sizeof(struct ntru_poly) + multiplying;
    const size_t mod_3 = sizeof(struct ntru_ternary) + ntru_multiply_mod_3_stack();
    const size_t steps = kr_larger(kr_larger(mod_q, mod_3), SECRET_STACK + *kem->hash_stack);
    const size_t own = sizeof(struct ntru_poly) + sizeof(struct ntru_ternary) + PLAINTEXT_BYTES;
    return (struct kr_memory){.stack_bytes = own + steps + FRAMES};
}

/* Decaps */
static int decapsulate(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                       const struct prepared_sk *prepared)
{
    struct ntru_poly c;
    struct ntru_ternary m, *r = &m; /* m is packed before r is found */
    uint8_t plaintext[PLAINTEXT_BYTES];

    uint32_t invalid = kr_mask_nonzero(ct[NTRU_POLY_BYTES - 1] >> (8 - NTRU_UNUSED_BITS));
    ntru_unpack_sum_zero(&c, ct);

    /* m = S3(S3(c * f) * f_3) */
    times_f(kem->multiplier, &m, &c, sk, prepared);
    times_f_3(&m, sk, prepared);
#if !NTRU_HRSS
    invalid |= ntru_not_fixed_type(&m);
#endif
    ntru_pack_trits(plaintext + NTRU_TRIT_BYTES, &m);

    /* r = (c - Lift(m)) * h_q */
    ntru_add_lift(&c, &m, -1);
    invalid |= times_h_q(kem->multiplier, r, &c, sk, prepared);
    ntru_pack_trits(plaintext, r);

    write_secret(kem, ss, plaintext, prepared ? prepared->z : sk + NTRU_SK_Z, ct, invalid);
    return KEMRANK_OK;
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    (void)open;
    return decapsulate(kem, ss, ct, sk, NULL);
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    return decapsulate_memory(kem, multiply_stack(kem->multiplier));
}

__attribute__((nonnull(4))) static int
decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key, void *open)
{
    (void)open;
    return decapsulate(kem, ss, ct, NULL, key);
}

static struct kr_memory decaps_prepared_memory(const kemrank_kem *kem)
{
    return decapsulate_memory(kem, multiply_by_stack(kem->multiplier));
}

static struct kr_memory encaps_prepared_memory(const kemrank_kem *kem)
{
    return (struct kr_memory){.stack_bytes = encaps_memory(kem).stack_bytes};
}

static size_t prepared_pk_bytes(const kemrank_kem *kem)
{
    return prepared_bytes(kem->multiplier);
}

static size_t prepared_sk_bytes(const kemrank_kem *kem)
{
    const struct kr_multiplier *m = kem->multiplier;
    return sizeof(struct prepared_sk) + m->small->rhs_bytes + m->full->rhs_bytes;
}

/* Nothing on its stack is secret. */
static struct kr_memory prepare_pk_memory(const kemrank_kem *kem)
{
    (void)kem;
    return (struct kr_memory){.open_bytes = sizeof(struct ntru_poly)};
}

static struct kr_memory prepare_sk_memory(const kemrank_kem *kem)
{
    const size_t own = sizeof(struct ntru_ternary) + sizeof(struct ntru_poly);
    return (struct kr_memory){.stack_bytes = own + kem->multiplier->stack_bytes + FRAMES};
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = prepared_pk_bytes,
    .sk_bytes = prepared_sk_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
    .prepare_pk_memory = prepare_pk_memory,
    .prepare_sk_memory = prepare_sk_memory,
    .encaps_memory = encaps_prepared_memory,
    .decaps_memory = decaps_prepared_memory,
};

const struct kr_scheme KR_SET_NAME(scheme) = {
    .pk_bytes = NTRU_POLY_BYTES,
    .sk_bytes = NTRU_SK_BYTES,
    .ct_bytes = NTRU_POLY_BYTES,
    .keygen_coin_bytes = NTRU_SAMPLE_BYTES + NTRU_Z_BYTES,
    .encaps_coin_bytes = NTRU_SAMPLE_BYTES,
    .rank = 1,
    .keygen = keygen,
    .encaps = encaps,
    .decaps = decaps,
    .keygen_memory = keygen_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
    .prepared = &prepared_forms,
};
