/* The deterministic operations of include/kemrank.h. Each runs the scheme's, and then destroys all
 * intermediate values, as section 3.3 of FIPS 203 asks. See common/stack.h. */
#include <string.h>

#include "schemes/bounds.h"

/* The most by which the wiper's buffer can start below the frame of another callee. */
#define GAP 192

/* An operation and its arguments, so that one function can run any of them and wipe after it. */
struct call {
    int (*operation)(const struct call *call);
    const kemrank_kem *kem;
    union {
        struct {
            uint8_t *pk, *sk;
            const uint8_t *coins;
        } keygen;
        struct {
            uint8_t *ct, *ss;
            const uint8_t *pk, *coins;
        } encaps;
        struct {
            uint8_t *ss;
            const uint8_t *ct, *sk;
        } decaps;
        struct {
            void *key;
            const uint8_t *bytes;
        } prepare;
    };
    void *open;
};

/* Zeroes the general registers that a call need not preserve. A compiler may push any of them, dead
 * or not, to align a frame, which would put a secret back on the stack. */
KR_INLINE void zero_registers(void)
{
#if defined(__x86_64__)
    __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n"
                     "xor %%\\r, %%\\r\n"
                     ".endr" ::
                         : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#elif defined(__aarch64__)
    __asm__ volatile(".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n"
                     "mov x\\r, #0\n"
                     ".endr" ::
                         : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                           "x12", "x13", "x14", "x15", "x16", "x17");
#endif
}

static KR_NOINLINE int run_below_gap(const struct call *call)
{
    uint8_t gap[GAP];
    __asm__ volatile("" : "+r"(call) : "r"(gap) : "memory"); /* so that nothing is inlined here */
    const int status = call->operation(call);
    zero_registers();
    __asm__ volatile("" : : "r"(gap) : "memory");
    return status;
}

static KR_VARIABLE_FRAME int run_and_wipe(struct call *call, kr_memory_needs *needs)
{
    kr_stack_wiper *wipe = call->kem->wipe_stack;
    if (!wipe)
        return call->operation(call);

    call->kem = kr_checked(call->kem);
    const struct kr_memory memory = needs(call->kem);
    KR_SCRATCH(open, kr_larger(memory.open_bytes, 1), 1);
    call->open = open;
    const int status = run_below_gap(call);
    wipe(GAP + memory.stack_bytes);
    call->open = NULL;
    return status;
}

static int keygen(const struct call *c)
{
    return c->kem->scheme->keygen(c->kem, c->keygen.pk, c->keygen.sk, c->keygen.coins, c->open);
}

static int encaps(const struct call *c)
{
    return c->kem->scheme->encaps(c->kem, c->encaps.ct, c->encaps.ss, c->encaps.pk, c->encaps.coins,
                                  c->open);
}

static int decaps(const struct call *c)
{
    return c->kem->scheme->decaps(c->kem, c->decaps.ss, c->decaps.ct, c->decaps.sk, c->open);
}

int kemrank_keygen_derand(const kemrank_kem *kem, uint8_t *pk, uint8_t *sk, const uint8_t *coins)
{
    return run_and_wipe(&(struct call){keygen, kem, .keygen = {pk, sk, coins}},
                        kem->scheme->keygen_memory);
}

int kemrank_encaps_derand(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins)
{
    return run_and_wipe(&(struct call){encaps, kem, .encaps = {ct, ss, pk, coins}},
                        kem->scheme->encaps_memory);
}

int kemrank_decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    return run_and_wipe(&(struct call){decaps, kem, .decaps = {ss, ct, sk}},
                        kem->scheme->decaps_memory);
}

/* A prepared key starts with a label, which says whose it is. The scheme's part follows. */
#define LABEL_BYTES KR_ALIGNMENT
_Static_assert(KEMRANK_PREPARED_ALIGNMENT == KR_ALIGNMENT, "kemrank.h states the alignment");

enum key_kind { PUBLIC_KEY = 1, SECRET_KEY };

/* A hash of the id. It guards against mistakes, not against forgery. */
static uint64_t label_of(const kemrank_kem *kem, enum key_kind kind)
{
    uint64_t label = kind;
    for (const char *c = kem->id; *c; c++)
        label = 129 * label + (uint8_t)*c;
    return label;
}

static bool is_aligned(const void *prepared)
{
    return ((uintptr_t)prepared & (KR_ALIGNMENT - 1)) == 0;
}

/* The scheme's part of a prepared key, or NULL if it is no such key of this implementation. */
static const uint8_t *key_in(const void *prepared, const kemrank_kem *kem, enum key_kind kind)
{
    uint64_t label;
    memcpy(&label, prepared, sizeof label);
    const bool suits = is_aligned(prepared) && label == label_of(kem, kind);
    return suits ? (const uint8_t *)prepared + LABEL_BYTES : NULL;
}

static int prepare_pk(const struct call *c)
{
    return kr_prepared_forms_of(c->kem)->prepare_pk(c->kem, c->prepare.key, c->prepare.bytes,
                                                    c->open);
}

static int prepare_sk(const struct call *c)
{
    return kr_prepared_forms_of(c->kem)->prepare_sk(c->kem, c->prepare.key, c->prepare.bytes,
                                                    c->open);
}

static int encaps_prepared(const struct call *c)
{
    return kr_prepared_forms_of(c->kem)->encaps(c->kem, c->encaps.ct, c->encaps.ss, c->encaps.pk,
                                                c->encaps.coins, c->open);
}

static int decaps_prepared(const struct call *c)
{
    return kr_prepared_forms_of(c->kem)->decaps(c->kem, c->decaps.ss, c->decaps.ct, c->decaps.sk,
                                                c->open);
}

size_t kemrank_prepared_public_key_bytes(const kemrank_kem *kem)
{
    return LABEL_BYTES + kr_prepared_forms_of(kem)->pk_bytes(kem);
}

size_t kemrank_prepared_secret_key_bytes(const kemrank_kem *kem)
{
    return LABEL_BYTES + kr_prepared_forms_of(kem)->sk_bytes(kem);
}

static int prepare(const kemrank_kem *kem, uint8_t *prepared, const uint8_t *bytes,
                   enum key_kind kind)
{
    const struct kr_prepared_forms *forms = kr_prepared_forms_of(kem);
    const bool secret = kind == SECRET_KEY;
    struct call call = {secret ? prepare_sk : prepare_pk, kem,
                        .prepare = {prepared + LABEL_BYTES, bytes}};
    int status = KEMRANK_INVALID_KEY;
    if (is_aligned(prepared))
        status = run_and_wipe(&call, secret ? forms->prepare_sk_memory : forms->prepare_pk_memory);

    if (status == KEMRANK_OK) {
        const uint64_t label[LABEL_BYTES / sizeof(uint64_t)] = {label_of(kem, kind)};
        memcpy(prepared, label, sizeof label);
    } else {
        memset(prepared, 0, LABEL_BYTES + (secret ? forms->sk_bytes : forms->pk_bytes)(kem));
    }
    return status;
}

int kemrank_prepare_public_key(const kemrank_kem *kem, void *prepared, const uint8_t *pk)
{
    return prepare(kem, prepared, pk, PUBLIC_KEY);
}

int kemrank_prepare_secret_key(const kemrank_kem *kem, void *prepared, const uint8_t *sk)
{
    return prepare(kem, prepared, sk, SECRET_KEY);
}

int kemrank_encaps_prepared_derand(const kemrank_kem *kem, uint8_t *ct, uint8_t *ss,
                                   const void *prepared, const uint8_t *coins)
{
    const uint8_t *key = key_in(prepared, kem, PUBLIC_KEY);
    if (key)
        return run_and_wipe(&(struct call){encaps_prepared, kem, .encaps = {ct, ss, key, coins}},
                            kr_prepared_forms_of(kem)->encaps_memory);
    memset(ct, 0, kem->scheme->ct_bytes);
    memset(ss, 0, KR_SHARED_SECRET_BYTES);
    return KEMRANK_INVALID_KEY;
}

int kemrank_decaps_prepared(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct,
                            const void *prepared)
{
    const uint8_t *key = key_in(prepared, kem, SECRET_KEY);
    if (key)
        return run_and_wipe(&(struct call){decaps_prepared, kem, .decaps = {ss, ct, key}},
                            kr_prepared_forms_of(kem)->decaps_memory);
    memset(ss, 0, KR_SHARED_SECRET_BYTES);
    return KEMRANK_INVALID_KEY;
}
