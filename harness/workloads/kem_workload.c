/* A KEM's operations as workloads, with plain keys and with prepared ones. */
#include <string.h>

#include "harness/workloads/workload.h"
#include "harness/workloads/workload_kinds.h"

#define SEED_BYTES 32

_Static_assert(KR_ROUND_UP(KR_SHARED_SECRET_BYTES, KR_ALIGNMENT) >= KR_MAX_PEER_SECRET_BYTES,
               "a peer's secret must fit in the padding");

/* A slot holds an operation's inputs in these buffers, and the scratch space its outputs. After
 * them, the scratch space holds the prepared key, if there is one. */
struct buffers {
    uint8_t *ss, *pk, *sk, *ct, *coins;
};

static size_t padded(size_t bytes)
{
    return KR_ROUND_UP(bytes, KR_ALIGNMENT);
}

KR_INLINE struct buffers buffers_at(uint8_t *start, const struct kr_scheme *scheme)
{
    struct buffers at = {.ss = start};
    at.pk = at.ss + padded(KR_SHARED_SECRET_BYTES);
    at.sk = at.pk + padded(scheme->pk_bytes);
    at.ct = at.sk + padded(scheme->sk_bytes);
    at.coins = at.ct + padded(scheme->ct_bytes);
    return at;
}

KR_INLINE void *prepared_key(const struct kr_workload *workload)
{
    return workload->scratch + workload->slot_bytes;
}

/* The drawn coins, or with SHAKE their first bytes expanded into `expanded`. */
KR_INLINE const uint8_t *coins(kr_hash_runner *shake, uint8_t *expanded, const uint8_t *drawn,
                               size_t bytes)
{
    if (!shake)
        return drawn;
    const struct kr_hash_job job = {
        .function = KR_SHAKE256,
        .head = drawn,
        .head_bytes = SEED_BYTES,
        .out = expanded,
        .out_bytes = (uint16_t)bytes,
    };
    shake(&job, 1);
    return expanded;
}

KR_INLINE int run(const struct kr_workload *workload, enum kr_operation operation)
{
    const kemrank_kem *kem = workload->task.kem;
    const struct kr_scheme *scheme = kem->scheme;
    const struct buffers in = buffers_at(workload->slot, scheme);
    const struct buffers out = buffers_at(workload->scratch, scheme);
    if (operation == KR_KEYGEN)
        return kemrank_keygen_derand(
            kem, out.pk, out.sk,
            coins(workload->shake, out.coins, in.coins, scheme->keygen_coin_bytes));
    if (operation == KR_ENCAPS)
        return kemrank_encaps_derand(
            kem, out.ct, out.ss, in.pk,
            coins(workload->shake, out.coins, in.coins, scheme->encaps_coin_bytes));
    if (operation == KR_PREPARE_PK)
        return kemrank_prepare_public_key(kem, prepared_key(workload), in.pk);
    if (operation == KR_PREPARE_SK)
        return kemrank_prepare_secret_key(kem, prepared_key(workload), in.sk);
    if (operation == KR_ENCAPS_PREPARED)
        return kemrank_encaps_prepared_derand(
            kem, out.ct, out.ss, prepared_key(workload),
            coins(workload->shake, out.coins, in.coins, scheme->encaps_coin_bytes));
    if (operation == KR_DECAPS_PREPARED)
        return kemrank_decaps_prepared(kem, out.ss, in.ct, prepared_key(workload));
    return kemrank_decaps(kem, out.ss, in.ct, in.sk);
}

int kr_workload_expand_coins(void *memory)
{
    const struct kr_workload *workload = memory;
    const enum kr_operation operation = workload->task.operation;
    if (!workload->expander ||
        (operation != KR_KEYGEN && operation != KR_ENCAPS && operation != KR_ENCAPS_PREPARED))
        return 1;
    const struct kr_scheme *scheme = workload->task.kem->scheme;
    coins(workload->expander, buffers_at(workload->scratch, scheme).coins,
          buffers_at(workload->slot, scheme).coins,
          operation == KR_KEYGEN ? scheme->keygen_coin_bytes : scheme->encaps_coin_bytes);
    return 0;
}

#define RUNNER(name, operation)                                                                    \
    static int name(const struct kr_workload *workload)                                            \
    {                                                                                              \
        return run(workload, operation);                                                           \
    }
RUNNER(run_keygen, KR_KEYGEN)
RUNNER(run_encaps, KR_ENCAPS)
RUNNER(run_decaps, KR_DECAPS)
RUNNER(run_prepare_pk, KR_PREPARE_PK)
RUNNER(run_prepare_sk, KR_PREPARE_SK)
RUNNER(run_encaps_prepared, KR_ENCAPS_PREPARED)
RUNNER(run_decaps_prepared, KR_DECAPS_PREPARED)

void kr_kem_workload_plan(struct kr_workload *workload)
{
    static int (*const runners[])(const struct kr_workload *) = {
        [KR_KEYGEN] = run_keygen,
        [KR_ENCAPS] = run_encaps,
        [KR_DECAPS] = run_decaps,
        [KR_PREPARE_PK] = run_prepare_pk,
        [KR_PREPARE_SK] = run_prepare_sk,
        [KR_ENCAPS_PREPARED] = run_encaps_prepared,
        [KR_DECAPS_PREPARED] = run_decaps_prepared,
    };
    const kemrank_kem *kem = workload->task.kem;
    const struct kr_scheme *scheme = kem->scheme;
    const enum kr_operation operation = workload->task.operation;
    workload->run = runners[operation];
    workload->slot_bytes = workload->scratch_bytes =
        padded(KR_SHARED_SECRET_BYTES) + padded(scheme->pk_bytes) + padded(scheme->sk_bytes) +
        padded(scheme->ct_bytes) +
        padded(kr_larger(scheme->keygen_coin_bytes, scheme->encaps_coin_bytes));
    if (operation == KR_PREPARE_PK || operation == KR_ENCAPS_PREPARED)
        workload->scratch_bytes += kemrank_prepared_public_key_bytes(kem);
    if (operation == KR_PREPARE_SK || operation == KR_DECAPS_PREPARED)
        workload->scratch_bytes += kemrank_prepared_secret_key_bytes(kem);
}

bool kr_workload_borrows_keys;

static const kemrank_kem *key_maker(const kemrank_kem *kem)
{
    if (kr_workload_borrows_keys && kem->scheme->rank == 1 && !kr_as_peer(kem))
        for (size_t i = 0; kemrank_at(i); i++)
            if (kr_same_part(kemrank_at(i)->id, kem->id))
                return kemrank_at(i);
    return kem;
}

int kr_kem_workload_fill(const struct kr_workload *workload)
{
    const kemrank_kem *kem = workload->task.kem;
    const struct kr_scheme *scheme = kem->scheme;
    const struct buffers in = buffers_at(workload->slot, scheme);
    const uint64_t seed = 2 * (uint64_t)workload->index;
    const enum kr_operation operation = workload->task.operation;

    kr_seeded_bytes(in.coins, scheme->keygen_coin_bytes, seed);
    if (operation == KR_KEYGEN)
        return 0;

    /* The time to expand a matrix depends on the key, so such schemes get a key per input. The
     * others take the same time with any key, and are slow to make one. A prepared key is there to
     * be used again, so all inputs share it. */
    const bool is_prepared = operation == KR_ENCAPS_PREPARED || operation == KR_DECAPS_PREPARED;
    if ((scheme->rank == 1 || is_prepared) && workload->index > 0) {
        const struct buffers first = buffers_at(workload->slots, scheme);
        memcpy(in.pk, first.pk, scheme->pk_bytes);
        memcpy(in.sk, first.sk, scheme->sk_bytes);
    } else if (kemrank_keygen_derand(key_maker(kem), in.pk, in.sk, in.coins)) {
        return 1;
    }

    if (is_prepared && workload->index == 0 &&
        (operation == KR_ENCAPS_PREPARED ? run_prepare_pk : run_prepare_sk)(workload))
        return 1;

    kr_seeded_bytes(in.coins, scheme->encaps_coin_bytes, seed + 1);
    if (operation != KR_DECAPS && operation != KR_DECAPS_PREPARED)
        return 0;
    return kemrank_encaps_derand(kem, in.ct, in.ss, in.pk, in.coins);
}
