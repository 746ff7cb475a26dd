/* NTRU-HPS and NTRU-HRSS, round 3: key generation, encapsulation and decapsulation. */
#include "schemes/kem.h"
#include "common/ct.h"
#include "schemes/ntru/bounds.h"
#include "schemes/ntru/sort.h"

#define PLAINTEXT_BYTES (2 * NTRU_TRIT_BYTES)

_Static_assert(NTRU_SAMPLE_BYTES + NTRU_Z_BYTES <= KR_MAX_COIN_BYTES, "too many coins");

/* A prepared left operand and the accumulator share a buffer, and overlap if they may. */
static size_t acc_offset(const struct kr_multiplier *m, const struct kr_product *product)
{
    return m->dots_in_place ? 0 : product->lhs_bytes;
}

static size_t lhs_and_acc_bytes(const struct kr_multiplier *m, const struct kr_product *product)
{
    return kr_larger(product->lhs_bytes, acc_offset(m, product) + product->acc_bytes);
}

/* out = a * b^power modulo q, for power >= 1. `out` may be either operand. The multiplier's scratch
 * lives in this frame alone, so that it shares stack with the inversions. */
static KR_VARIABLE_FRAME KR_NOINLINE void multiply(const struct kr_multiplier *m,
                                                   const struct kr_product *product,
                                                   struct ntru_poly *out, const struct ntru_poly *a,
                                                   const struct ntru_poly *b, unsigned power)
{
    KR_SCRATCH(lhs, lhs_and_acc_bytes(m, product), 1);
    KR_SCRATCH(rhs, product->rhs_bytes, 1);
    uint8_t *acc = lhs + acc_offset(m, product);

    product->prepare_rhs(rhs, b->c);
    for (; power > 0; power--, a = out) {
        product->prepare_lhs(lhs, a->c);
        product->dot(acc, lhs, rhs, 1);
        product->finish(out->c, acc);
    }
}

/* As above, for a ternary b. `out` is not `a`. */
static void multiply_ternary(const kemrank_kem *kem, struct ntru_poly *out,
                             const struct ntru_poly *a, const struct ntru_ternary *b,
                             unsigned power)
{
    ntru_widen(out, b);
    multiply(kem->multiplier, kem->multiplier->small, out, a, out, power);
}

/* The stack of `multiply`, with either product. */
static size_t multiply_stack(const struct kr_multiplier *m)
{
    return kr_larger(lhs_and_acc_bytes(m, m->small) + m->small->rhs_bytes,
                     lhs_and_acc_bytes(m, m->full) + m->full->rhs_bytes) +
           m->stack_bytes;
}

/* The side of the small product that takes h. Where it is the full product too, either will do, and
 * the larger one leaves less to wipe. */
static bool takes_h_on_the_right(const struct kr_multiplier *m)
{
    return m->small == m->full && m->small->rhs_bytes > m->small->lhs_bytes;
}

/* The prepared secret of `multiply_by_key`, and its accumulator. */
static size_t secret_and_acc_bytes(const struct kr_multiplier *m)
{
    return takes_h_on_the_right(m) ? lhs_and_acc_bytes(m, m->small)
                                   : m->small->rhs_bytes + m->small->acc_bytes;
}

/* r = h * r for a ternary r, with the public h prepared in `open`. */
static KR_VARIABLE_FRAME KR_NOINLINE void multiply_by_key(const struct kr_multiplier *multiplier,
                                                          struct ntru_poly *r,
                                                          const struct ntru_poly *h, void *open)
{
    const struct kr_product *product = multiplier->small;
    const bool right = takes_h_on_the_right(multiplier);
    KR_SCRATCH(secret, secret_and_acc_bytes(multiplier), 1);
    uint8_t *acc = secret + (right ? acc_offset(multiplier, product) : product->rhs_bytes);
    void *lhs = right ? secret : open, *rhs = right ? open : secret;

    product->prepare_rhs(rhs, right ? h->c : r->c);
    product->prepare_lhs(lhs, right ? r->c : h->c);
    product->dot(acc, lhs, rhs, 1);
    product->finish(r->c, acc);
}

static void pack_plaintext(uint8_t bytes[PLAINTEXT_BYTES], const struct ntru_ternary *r,
                           const struct ntru_ternary *m)
{
    ntru_pack_trits(bytes, r);
    ntru_pack_trits(bytes + NTRU_TRIT_BYTES, m);
}

/* Samples r and m, or f and g before HRSS correlates them. */
static void sample_pair(struct ntru_ternary *first, struct ntru_ternary *second,
                        const uint8_t bytes[NTRU_SAMPLE_BYTES])
{
    ntru_sample_iid(first, bytes);
#if NTRU_HRSS
    ntru_sample_iid(second, bytes + NTRU_IID_BYTES);
#else
    ntru_sample_fixed_type(second, bytes + NTRU_IID_BYTES);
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

struct keygen_secrets {
    struct ntru_ternary f, g, f_3;
    struct ntru_poly v, t;
};

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    const size_t inverting = kr_larger(ntru_invert_mod_3_stack(), ntru_inverse_stack());
    const size_t kernels = kr_larger(NTRU_SAMPLE_STACK, inverting);
    return (struct kr_memory){.stack_bytes = sizeof(struct keygen_secrets) +
                                             kr_larger(kernels, multiply_stack(kem->multiplier))};
}

/* One inversion serves both keys: with v = 1/(G*f), h = v*G*G and h_q = v*f*f. */
static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    struct keygen_secrets s;
    (void)open;

    sample_pair(&s.f, &s.g, coins);
#if NTRU_HRSS
    ntru_correlate(&s.f);
    ntru_correlate(&s.g);
#endif
    ntru_invert_mod_3(&s.f_3, &s.f);
    ntru_pack_trits(sk + NTRU_SK_F, &s.f);
    ntru_pack_trits(sk + NTRU_SK_F_3, &s.f_3);

    ntru_widen(&s.v, &s.g);
    ntru_times_g_factor(&s.v);
    multiply_ternary(kem, &s.t, &s.v, &s.f, 1);
    ntru_start_inverse(&s.v, &s.t);
    multiply(kem->multiplier, kem->multiplier->full, &s.t, &s.t, &s.v, 1);
    ntru_finish_inverse(&s.v, &s.t);

    multiply_ternary(kem, &s.t, &s.v, &s.g, 2);
    ntru_times_g_factor(&s.t);
    ntru_times_g_factor(&s.t);
    ntru_pack(pk, &s.t);

    multiply_ternary(kem, &s.t, &s.v, &s.f, 2);
    ntru_reduce_mod_phi(&s.t);
    ntru_pack(sk + NTRU_SK_H_Q, &s.t);
    memcpy(sk + NTRU_SK_Z, coins + NTRU_SAMPLE_BYTES, NTRU_Z_BYTES);
    return KEMRANK_OK;
}

struct encaps_public {
    struct ntru_poly h;
    KR_ALIGNED uint8_t prepared[];
};

struct encaps_secrets {
    struct ntru_poly c;
    struct ntru_ternary r, m;
    uint8_t plaintext[PLAINTEXT_BYTES];
};

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    const struct kr_multiplier *m = kem->multiplier;
    const size_t h = takes_h_on_the_right(m) ? m->small->rhs_bytes : m->small->lhs_bytes;
    const size_t multiplying = secret_and_acc_bytes(m) + m->stack_bytes;
    const size_t others = kr_larger(NTRU_SAMPLE_STACK, *kem->hash_stack);
    return (struct kr_memory){sizeof(struct encaps_public) + h,
                              sizeof(struct encaps_secrets) + kr_larger(multiplying, others)};
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    struct encaps_public *known = open;
    struct encaps_secrets s;

    sample_pair(&s.r, &s.m, coins);
    pack_plaintext(s.plaintext, &s.r, &s.m);
    const struct kr_hash_job job = secret_job(ss, s.plaintext, PLAINTEXT_BYTES, NULL, 0);
    kem->hash(&job, 1);

    ntru_unpack_sum_zero(&known->h, pk);
    ntru_widen(&s.c, &s.r);
    multiply_by_key(kem->multiplier, &s.c, &known->h, known->prepared);
    ntru_add_lift(&s.c, &s.m, 1);
    ntru_pack(ct, &s.c);
    return KEMRANK_OK;
}

struct decaps_secrets {
    struct ntru_poly c, t;
    struct ntru_ternary key, r, m;
    uint8_t plaintext[PLAINTEXT_BYTES], rejection[KR_SHARED_SECRET_BYTES];
};

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    const size_t others = kr_larger(ntru_multiply_mod_3_stack(), *kem->hash_stack);
    return (struct kr_memory){.stack_bytes = sizeof(struct decaps_secrets) +
                                             kr_larger(multiply_stack(kem->multiplier), others)};
}

static int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk,
                  void *open)
{
    struct decaps_secrets s;
    (void)open;

    /* m = S3(S3(c * f) * f_3) */
    ntru_unpack_sum_zero(&s.c, ct);
    ntru_unpack_trits(&s.key, sk + NTRU_SK_F);
    multiply_ternary(kem, &s.t, &s.c, &s.key, 1);
    ntru_reduce_mod_3(&s.r, &s.t);
    ntru_unpack_trits(&s.key, sk + NTRU_SK_F_3);
    ntru_multiply_mod_3(&s.m, &s.r, &s.key);

    /* r = (c - Lift(m)) * h_q */
    ntru_add_lift(&s.c, &s.m, -1);
    ntru_unpack_reduced(&s.t, sk + NTRU_SK_H_Q);
    multiply(kem->multiplier, kem->multiplier->full, &s.t, &s.c, &s.t, 1);
    ntru_reduce_mod_phi(&s.t);

    uint32_t invalid = kr_mask_nonzero(ct[NTRU_POLY_BYTES - 1] >> (8 - NTRU_UNUSED_BITS));
    invalid |= ntru_narrow(&s.r, &s.t);
#if !NTRU_HRSS
    invalid |= ntru_not_fixed_type(&s.m);
#endif

    pack_plaintext(s.plaintext, &s.r, &s.m);
    const struct kr_hash_job jobs[] = {
        secret_job(s.rejection, sk + NTRU_SK_Z, NTRU_Z_BYTES, ct, NTRU_POLY_BYTES),
        secret_job(ss, s.plaintext, PLAINTEXT_BYTES, NULL, 0),
    };
    kem->hash(jobs, KR_COUNT(jobs));
    kr_copy_if(ss, s.rejection, KR_SHARED_SECRET_BYTES, invalid);
    return KEMRANK_OK;
}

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
};
