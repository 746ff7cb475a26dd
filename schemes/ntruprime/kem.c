/* Streamlined NTRU Prime: KeyGen, Encaps and Decaps of the round-3 specification.
 *
 * A plain call prepares its key and then makes the prepared call. Steps that hold polynomials are
 * never inlined, so that they share their stack and there is less to wipe. */
#include "schemes/kem.h"
#include "common/ct.h"
#include "polymul/inverse/inverse.h"
#include "schemes/ntruprime/poly.h"

enum {
    HASH_BYTES = 32,
    RHO_BYTES = PRIME_SMALL_BYTES,
    /* The coins of KeyGen are g, f and rho. */
    COINS_F = PRIME_SAMPLE_BYTES,
    COINS_RHO = COINS_F + PRIME_SAMPLE_BYTES,
    COIN_BYTES = COINS_RHO + RHO_BYTES,
    /* sk = Small(f) || Small(v) || pk || rho || pk_hash */
    SK_V = PRIME_SMALL_BYTES,
    SK_PK = SK_V + PRIME_SMALL_BYTES,
    SK_RHO = SK_PK + PRIME_FULL_BYTES,
    SK_PK_HASH = SK_RHO + RHO_BYTES,
    SK_BYTES = SK_PK_HASH + HASH_BYTES,
    /* ct = Rounded(c) || confirm */
    CT_BYTES = PRIME_ROUNDED_BYTES + HASH_BYTES,
};

/* The steps nest more frames than the wiper's margin allows for. Unoptimised, so does one pass of
 * radix 17, in which every vector expression has a slot of its own. */
#if KR_VECTORS && (!defined(__OPTIMIZE__) || defined(KR_SIMDE))
#define FRAMES (64 << 10)
#else
#define FRAMES 1024
#endif

_Static_assert(COIN_BYTES <= KR_MAX_COIN_BYTES, "too many coins");

/* The first byte of each hash's input. */
enum prefix { REJECTED, ACCEPTED, CONFIRM, INPUT, PUBLIC_KEY };

/* Hash_prefix(digest || rest): the first half of SHA-512. `digest` may be NULL. */
static void hash(const kemrank_kem *kem, uint8_t out[HASH_BYTES], uint8_t prefix,
                 const uint8_t *digest, const uint8_t *rest, uint16_t rest_bytes)
{
    uint8_t head[1 + HASH_BYTES] = {prefix};
    if (digest)
        memcpy(head + 1, digest, HASH_BYTES);
    const struct kr_hash_job job = {.function = KR_SHA512,
                                    .head = head,
                                    .head_bytes = digest ? sizeof head : 1,
                                    .tail = rest,
                                    .tail_bytes = rest_bytes,
                                    .out = out,
                                    .out_bytes = HASH_BYTES};
    kem->hash(&job, 1);
}

static void widen(struct prime_poly *restrict out, const struct prime_small *restrict a)
{
    for (size_t i = 0; i < KR_PADDED; i++)
        out->c[i] = (int16_t)a->c[i];
}

/* out = lhs * rhs modulo q. One operand is prepared, and the other is NULL and stands for `out`. */
static KR_VARIABLE_FRAME KR_NOINLINE void multiply(const kemrank_kem *kem, struct prime_poly *out,
                                                   const void *lhs, const void *rhs)
{
    const struct kr_product *product = kem->multiplier->small;
    const size_t bytes = lhs ? product->rhs_bytes : product->lhs_bytes;
    KR_SCRATCH(other, bytes + product->acc_bytes, 1);

    (lhs ? product->prepare_rhs : product->prepare_lhs)(other, out->c);
    product->dot(other + bytes, lhs ? lhs : other, rhs ? rhs : other, 1);
    product->finish(out->c, other + bytes);
}

/* The most that a product, a hash, or another kernel modulo q takes. */
static size_t kernel_stack(const kemrank_kem *kem)
{
    const struct kr_product *product = kem->multiplier->small;
    const size_t multiplying = kr_larger(product->lhs_bytes, product->rhs_bytes) +
                               product->acc_bytes + kem->multiplier->stack_bytes;
    return kr_larger(kr_larger(multiplying, PRIME_PACK_STACK), *kem->hash_stack);
}

/* Writes Small(f), and h = 1/(3f) modulo q. */
static KR_NOINLINE void make_f(uint8_t *sk, struct prime_poly *h, const uint8_t *coins)
{
    struct prime_small f;
    prime_sample_short(&f, coins);
    prime_pack_small(sk, &f);
    for (size_t i = 0; i < KR_PADDED; i++)
        h->c[i] = (int16_t)(3 * f.c[i]);
    KR_RING_NAME(invert)(h->c, h->c);
}

/* Writes Small(1/g modulo 3), and multiplies h by g. Returns a mask that is set if there is no 1/g.
 */
static KR_VARIABLE_FRAME KR_NOINLINE uint32_t make_g(const kemrank_kem *kem, uint8_t *sk,
                                                     struct prime_poly *h, const uint8_t *coins)
{
    struct prime_small g, v;
    KR_SCRATCH(f_q, kem->multiplier->small->lhs_bytes, 1);

    prime_sample_small(&g, coins);
    const uint32_t unusable = prime_invert_mod_3(&v, &g);
    prime_pack_small(sk + SK_V, &v);
    kem->multiplier->small->prepare_lhs(f_q, h->c);
    widen(h, &g);
    multiply(kem, h, f_q, NULL);
    return unusable;
}

static void zero_if(uint8_t *bytes, size_t count, uint32_t mask)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] &= (uint8_t)~mask;
}

static struct kr_memory keygen_memory(const kemrank_kem *kem)
{
    const size_t f =
        sizeof(struct prime_small) + kr_larger(KR_SORT_STACK, KR_RING_NAME(invert_stack));
    const size_t g = sizeof(struct prime_small[2]) + kem->multiplier->small->lhs_bytes +
                     kr_larger(PRIME_INVERT_MOD_3_STACK, kernel_stack(kem));
    return (struct kr_memory){.stack_bytes = sizeof(struct prime_poly) + kr_larger(f, g) + FRAMES};
}

/* KeyGen, with one draw of g. It takes the same steps whether or not that has an inverse. */
static int keygen(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins,
                  void *open)
{
    struct prime_poly h;
    (void)open;

    make_f(sk, &h, coins + COINS_F);
    const uint32_t unusable = make_g(kem, sk, &h, coins);
    prime_pack_full(pk, &h);
    memcpy(sk + SK_PK, pk, PRIME_FULL_BYTES);
    memcpy(sk + SK_RHO, coins + COINS_RHO, RHO_BYTES);
    hash(kem, sk + SK_PK_HASH, PUBLIC_KEY, NULL, pk, PRIME_FULL_BYTES);

    zero_if(pk, PRIME_FULL_BYTES, unusable);
    zero_if(sk, SK_BYTES, unusable);
    return (int)(unusable & KEMRANK_UNUSABLE_COINS);
}

struct public_key {
    uint8_t hash[HASH_BYTES];
    KR_ALIGNED uint8_t h[]; /* as a left operand */
};

struct secret_key {
    struct prime_small v;
    uint8_t rho_hash[HASH_BYTES];
    KR_ALIGNED uint8_t rest[]; /* a struct public_key, and then f as a right operand */
};

static size_t public_key_bytes(const kemrank_kem *kem)
{
    return sizeof(struct public_key) + kem->multiplier->small->lhs_bytes;
}

static size_t secret_key_bytes(const kemrank_kem *kem)
{
    return sizeof(struct secret_key) + public_key_bytes(kem) + kem->multiplier->small->rhs_bytes;
}

static KR_NOINLINE void prepare_h(const kemrank_kem *kem, struct public_key *key, const uint8_t *pk)
{
    struct prime_poly h;
    prime_unpack_full(&h, pk);
    kem->multiplier->small->prepare_lhs(key->h, h.c);
}

static KR_NOINLINE void prepare_f(const kemrank_kem *kem, void *prepared, const uint8_t *sk)
{
    struct prime_small f;
    struct prime_poly wide;
    prime_unpack_small(&f, sk);
    widen(&wide, &f);
    kem->multiplier->small->prepare_rhs(prepared, wide.c);
}

static struct kr_memory prepare_memory(const kemrank_kem *kem)
{
    const size_t own = sizeof(struct prime_small) + sizeof(struct prime_poly);
    const size_t kernels = kr_larger(kem->multiplier->stack_bytes, PRIME_PACK_STACK);
    return (struct kr_memory){.stack_bytes = own + kr_larger(kernels, *kem->hash_stack) + FRAMES};
}

static int prepare_pk(const kemrank_kem *kem, void *prepared, const uint8_t *pk, void *open)
{
    struct public_key *key = prepared;
    (void)open;

    hash(kem, key->hash, PUBLIC_KEY, NULL, pk, PRIME_FULL_BYTES);
    prepare_h(kem, key, pk);
    return KEMRANK_OK;
}

static int prepare_sk(const kemrank_kem *kem, void *prepared, const uint8_t *sk, void *open)
{
    struct secret_key *key = prepared;
    struct public_key *public_key = (struct public_key *)key->rest;
    (void)open;

    prime_unpack_small(&key->v, sk + SK_V);
    hash(kem, key->rho_hash, INPUT, NULL, sk + SK_RHO, RHO_BYTES);
    memcpy(public_key->hash, sk + SK_PK_HASH, HASH_BYTES);
    prepare_h(kem, public_key, sk + SK_PK);
    prepare_f(kem, key->rest + public_key_bytes(kem), sk);
    return KEMRANK_OK;
}

/* ct = Rounded(Round(h * r)) || Hash_2(r_hash || pk_hash), where r_hash = Hash_3(Small(r)). */
static KR_NOINLINE void encrypt(const kemrank_kem *kem, uint8_t *ct, uint8_t r_hash[HASH_BYTES],
                                const struct prime_small *r, const struct public_key *key)
{
    struct prime_poly c;
    uint8_t packed[PRIME_SMALL_BYTES];

    widen(&c, r);
    multiply(kem, &c, key->h, NULL);
    prime_pack_rounded(ct, &c);
    prime_pack_small(packed, r);
    hash(kem, r_hash, INPUT, NULL, packed, sizeof packed);
    hash(kem, ct + PRIME_ROUNDED_BYTES, CONFIRM, r_hash, key->hash, HASH_BYTES);
}

static size_t encrypt_stack(const kemrank_kem *kem)
{
    return sizeof(struct prime_poly) + PRIME_SMALL_BYTES + kernel_stack(kem);
}

static struct kr_memory encaps_prepared_memory(const kemrank_kem *kem)
{
    const size_t steps = kr_larger(KR_SORT_STACK, encrypt_stack(kem));
    return (struct kr_memory){.stack_bytes = sizeof(struct prime_small) + steps + FRAMES};
}

/* Encaps */
static KR_NOINLINE int encaps_prepared(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss,
                                       const void *key, const uint8_t *coins, void *open)
{
    struct prime_small r;
    uint8_t r_hash[HASH_BYTES];
    (void)open;

    prime_sample_short(&r, coins);
    encrypt(kem, ct, r_hash, &r, key);
    hash(kem, ss, ACCEPTED, r_hash, ct, CT_BYTES);
    return KEMRANK_OK;
}

/* r = ((3 * c * f modulo q) * v) modulo 3 */
static KR_NOINLINE void decrypt(const kemrank_kem *kem, struct prime_small *r, const uint8_t *ct,
                                const struct secret_key *key)
{
    struct prime_poly c;
    prime_unpack_rounded(&c, ct);
    multiply(kem, &c, NULL, key->rest + public_key_bytes(kem));
    prime_reduce_mod_3(r, &c);
    prime_multiply_mod_3(r, r, &key->v);
}

/* Unless r is short, it becomes PRIME_WEIGHT ones and then zeros. */
static void make_short(struct prime_small *r)
{
    static const uint8_t fallback[KR_PADDED] = {[0 ... PRIME_WEIGHT - 1] = 1};
    uint16_t weight = 0;
    for (size_t i = 0; i < KR_PADDED; i++)
        weight += r->c[i] & 1;
    kr_copy_if((uint8_t *)r->c, fallback, KR_PADDED, kr_mask_nonzero(weight ^ PRIME_WEIGHT));
}

static struct kr_memory decaps_prepared_memory(const kemrank_kem *kem)
{
    const size_t mod_3 = sizeof(struct prime_poly) + prime_multiply_mod_3_stack();
    const size_t own = sizeof(struct prime_small) + CT_BYTES;
    return (struct kr_memory){.stack_bytes = own + kr_larger(mod_3, encrypt_stack(kem)) + FRAMES};
}

/* Decaps */
static KR_NOINLINE int decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct,
                                       const void *prepared, void *open)
{
    const struct secret_key *key = prepared;
    struct prime_small r;
    uint8_t again[CT_BYTES], digest[HASH_BYTES];
    (void)open;

    decrypt(kem, &r, ct, key);
    make_short(&r);
    encrypt(kem, again, digest, &r, (const struct public_key *)key->rest);

    const uint32_t invalid = kr_mask_differ(again, ct, CT_BYTES);
    kr_copy_if(digest, key->rho_hash, HASH_BYTES, invalid);
    hash(kem, ss, ACCEPTED ^ (invalid & (ACCEPTED ^ REJECTED)), digest, ct, CT_BYTES);
    return KEMRANK_OK;
}

static struct kr_memory encaps_memory(const kemrank_kem *kem)
{
    return (struct kr_memory){.open_bytes = public_key_bytes(kem),
                              .stack_bytes = encaps_prepared_memory(kem).stack_bytes};
}

static int encaps(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                  const uint8_t *coins, void *open)
{
    prepare_pk(kem, open, pk, NULL);
    return encaps_prepared(kem, ct, ss, open, coins, NULL);
}

static struct kr_memory decaps_memory(const kemrank_kem *kem)
{
    return (struct kr_memory){.stack_bytes =
                                  secret_key_bytes(kem) + decaps_prepared_memory(kem).stack_bytes};
}

static KR_VARIABLE_FRAME int decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct,
                                    const uint8_t *sk, void *open)
{
    KR_SCRATCH(key, secret_key_bytes(kem), 1);
    prepare_sk(kem, key, sk, open);
    return decaps_prepared(kem, ss, ct, key, open);
}

static const struct kr_prepared_forms prepared_forms = {
    .pk_bytes = public_key_bytes,
    .sk_bytes = secret_key_bytes,
    .prepare_pk = prepare_pk,
    .prepare_sk = prepare_sk,
    .encaps = encaps_prepared,
    .decaps = decaps_prepared,
    .prepare_pk_memory = prepare_memory,
    .prepare_sk_memory = prepare_memory,
    .encaps_memory = encaps_prepared_memory,
    .decaps_memory = decaps_prepared_memory,
};

const struct kr_scheme KR_SET_NAME(scheme) = {
    .pk_bytes = PRIME_FULL_BYTES,
    .sk_bytes = SK_BYTES,
    .ct_bytes = CT_BYTES,
    .keygen_coin_bytes = COIN_BYTES,
    .encaps_coin_bytes = PRIME_SAMPLE_BYTES,
    .rank = 1,
    .keygen = keygen,
    .encaps = encaps,
    .decaps = decaps,
    .keygen_memory = keygen_memory,
    .encaps_memory = encaps_memory,
    .decaps_memory = decaps_memory,
    .prepared = &prepared_forms,
};
