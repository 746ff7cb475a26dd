/* The part of include/kemrank.h that finds and describes implementations. */
#include <string.h>

#include "common/cpu.h"
#include "common/cpu_kind.h"
#include "schemes/kem.h"

/* Where a set's default is not its first back end in the table. manifest/library.toml and the
 * tuning give the rows. */
static const struct preference {
    const char *set, *id;
    const char *vendor; /* empty for any CPU */
    int family;
    int model; /* -1 for any */
} preferences[] = {
#include "schemes/preferences.inc"
    {.set = NULL}};

static bool holds_here(const struct preference *preference)
{
    const struct kr_cpu_kind cpu = kr_cpu_kind();
    return !*preference->vendor ||
           (strcmp(preference->vendor, cpu.vendor) == 0 && preference->family == (int)cpu.family &&
            (preference->model < 0 || preference->model == (int)cpu.model));
}

/* The first implementation from `kem` on that this CPU can run, or NULL. */
static const kemrank_kem *runnable(const kemrank_kem *kem)
{
    const unsigned features = kr_cpu_features();
    while (kem->id && (kem->cpu_features & ~features))
        kem++;
    return kem->id ? kem : NULL;
}

size_t kemrank_count(void)
{
    size_t count = 0;
    for (const kemrank_kem *kem = runnable(kr_implementations); kem; kem = runnable(kem + 1))
        count++;
    return count;
}

const kemrank_kem *kemrank_at(size_t index)
{
    const kemrank_kem *kem = runnable(kr_implementations);
    for (; kem && index; index--)
        kem = runnable(kem + 1);
    return kem;
}

static const kemrank_kem *first_match(const char *id)
{
    const size_t length = strlen(id);
    for (const kemrank_kem *kem = runnable(kr_implementations); kem; kem = runnable(kem + 1))
        if (strncmp(kem->id, id, length) == 0 && (!kem->id[length] || kem->id[length] == '/'))
            return kem;
    return NULL;
}

const kemrank_kem *kemrank_find(const char *id)
{
    if (!id)
        return NULL;
    const kemrank_kem *kem = NULL;
    for (const struct preference *each = preferences; each->set && !kem; each++)
        if (strcmp(each->set, id) == 0 && holds_here(each))
            kem = first_match(each->id);
    return kem ? kem : first_match(id);
}

const char *kemrank_id(const kemrank_kem *kem)
{
    return kem->id;
}
const char *kemrank_family(const kemrank_kem *kem)
{
    return kem->family;
}
int kemrank_level(const kemrank_kem *kem)
{
    return kem->level;
}
size_t kemrank_public_key_bytes(const kemrank_kem *kem)
{
    return kem->scheme->pk_bytes;
}
size_t kemrank_secret_key_bytes(const kemrank_kem *kem)
{
    return kem->scheme->sk_bytes;
}
size_t kemrank_ciphertext_bytes(const kemrank_kem *kem)
{
    return kem->scheme->ct_bytes;
}
size_t kemrank_keygen_coin_bytes(const kemrank_kem *kem)
{
    return kem->scheme->keygen_coin_bytes;
}
size_t kemrank_encaps_coin_bytes(const kemrank_kem *kem)
{
    return kem->scheme->encaps_coin_bytes;
}

size_t kemrank_shared_secret_bytes(const kemrank_kem *kem)
{
    (void)kem;
    return KR_SHARED_SECRET_BYTES;
}
