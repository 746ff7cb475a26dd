/* Looks up the rows that Meson writes to backends.inc. */
#include "harness/workloads/backend.h"

#include "harness/workloads/task.h"

#define KR_SHAKE(backend, runner) extern kr_hash_runner runner;
#define KR_ADAPTER(backend, adapter) extern const struct kr_ntt_domain adapter;
#include "backends.inc"
#undef KR_SHAKE
#undef KR_ADAPTER

#define KR_SHAKE(backend, runner) {backend, runner, NULL},
#define KR_ADAPTER(backend, adapter) {backend, NULL, &(adapter)},
static const struct row {
    const char *backend;
    kr_hash_runner *shake;
    const struct kr_ntt_domain *adapter;
} rows[] = {
#include "backends.inc"
    {.backend = NULL}};

static bool serves(const struct row *row, const kemrank_kem *kem)
{
    return kr_same_part(row->backend, kem->id + kr_part_length(kem->id) + 1);
}

kr_hash_runner *kr_shake_of(const kemrank_kem *kem)
{
    if (kr_as_peer(kem))
        kem = kr_as_peer(kem)->sibling;
    const struct row *row = rows;
    while (row->backend && !(row->shake && serves(row, kem)))
        row++;
    return row->shake;
}

const struct kr_ntt_domain *kr_ntt_domain_of(const kemrank_kem *kem)
{
    if (kem->multiplier->ntt_domain || !kr_same_part(kem->family, "kyber"))
        return kem->multiplier->ntt_domain;
    const struct row *row = rows;
    while (row->backend && !(row->adapter && serves(row, kem)))
        row++;
    return row->adapter;
}
