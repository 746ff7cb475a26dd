/* Prepared keys keep within buffers of the exact size, give the plain calls' outputs for any bytes,
 * and are refused where they do not belong.
 *
 * Every buffer touches a guard page, first before it and then after it. A prepared key is read-only
 * while it is used, and what its memory held before does not matter.
 *
 * Usage: test-memory-prepared [SEEDS [PATTERN...]] */
#include "tests/memory/exchange.h"
#include "tests/memory/fault.h"
#include "tests/memory/planted.h"
#include "tests/support/fence.h"

enum { AREA_BYTES = 1 << 16, KEY_AREA_BYTES = 1 << 18, JUNK = 0xa5 };

static struct fenced areas[PARTS], key_area;
static unsigned long seeds;

static uint8_t *place(struct fenced area, size_t bytes, bool at_end)
{
    EXPECT(bytes <= (size_t)(area.end - area.start), "%zu bytes are too many for this test", bytes);
    return at_end ? area.end - bytes : area.start;
}

static void allow(int access)
{
    EXPECT(mprotect(key_area.start, KEY_AREA_BYTES, access) == 0, "mprotect failed");
}

static size_t key_bytes(const kemrank_kem *kem, enum operation operation)
{
    return operation == ENCAPS ? kemrank_prepared_public_key_bytes(kem)
                               : kemrank_prepared_secret_key_bytes(kem);
}

static int prepare(const kemrank_kem *kem, enum operation operation, void *key,
                   uint8_t *const part[PARTS])
{
    return operation == ENCAPS ? kemrank_prepare_public_key(kem, key, part[PK])
                               : kemrank_prepare_secret_key(kem, key, part[SK]);
}

static int use(const kemrank_kem *kem, enum operation operation, const void *key,
               uint8_t *const part[PARTS])
{
    return operation == ENCAPS
               ? kemrank_encaps_prepared_derand(kem, part[CT], part[SENT], key, part[ENCAPS_COINS])
               : kemrank_decaps_prepared(kem, part[RECEIVED], part[CT], key);
}

/* Places the operation's inputs, and junk for all else. */
static void place_parts(uint8_t *part[PARTS], const kemrank_kem *kem, enum operation operation,
                        const struct exchange *from, bool at_end)
{
    for (int p = 0; p < PARTS; p++) {
        part[p] = place(areas[p], part_bytes(kem, p), at_end);
        memset(part[p], JUNK, part_bytes(kem, p));
        if (reads(operation, p))
            memcpy(part[p], from->part[p], part_bytes(kem, p));
    }
}

static void compare(const kemrank_kem *kem, enum operation operation, const struct exchange *inputs)
{
    static struct exchange want;
    const char *name = operation_names[operation];
    const size_t bytes = key_bytes(kem, operation);
    EXPECT(bytes % KEMRANK_PREPARED_ALIGNMENT == 0, "%s: a key has %zu bytes", kem->id, bytes);
    want = *inputs;
    const int status = perform(kem, operation, &want);

    for (int at_end = 0; at_end < 2; at_end++) {
        uint8_t *part[PARTS], *key = place(key_area, bytes, at_end);
        place_parts(part, kem, operation, inputs, at_end);
        memset(key, at_end ? JUNK : 0, bytes);
        on_fault_say("%s: prepared %s faults\n", kem->id, name);
        EXPECT(prepare(kem, operation, key, part) == status,
               "%s: preparing for %s gives another status", kem->id, name);
        allow(PROT_READ);
        EXPECT(use(kem, operation, key, part) == status, "%s: prepared %s gives another status",
               kem->id, name);
        allow(PROT_READ | PROT_WRITE);
        for (int p = 0; p < PARTS; p++)
            EXPECT(!(reads(operation, p) || writes(operation, p)) ||
                       memcmp(part[p], want.part[p], part_bytes(kem, p)) == 0,
                   "%s: prepared %s gives other bytes", kem->id, name);
    }
}

static void expect_refusal(const kemrank_kem *kem, enum operation operation, const void *key,
                           uint8_t *const part[PARTS], const char *why)
{
    EXPECT(use(kem, operation, key, part) == KEMRANK_INVALID_KEY, "%s takes %s", kem->id, why);
    for (int p = 0; p < PARTS; p++) {
        for (size_t i = 0; writes(operation, p) && i < part_bytes(kem, p); i++) {
            EXPECT(part[p][i] == 0, "%s leaves an output after %s", kem->id, why);
            part[p][i] = JUNK;
        }
    }
}

static void misuse(const kemrank_kem *kem, enum operation operation, const struct exchange *valid)
{
    uint8_t *part[PARTS], *other[PARTS], *key = key_area.start;
    const enum operation opposite = operation == ENCAPS ? DECAPS : ENCAPS;
    kemrank_kem stranger = *kem;
    stranger.id = "another/neon/ntt";
    on_fault_say("%s faults when it is misused\n", kem->id);

    place_parts(part, kem, operation, valid, false);
    place_parts(other, kem, opposite, valid, true);
    EXPECT(prepare(kem, opposite, key, other) == KEMRANK_OK, "%s: preparing fails", kem->id);
    expect_refusal(kem, operation, key, part, "a key of the other kind");

    EXPECT(prepare(kem, operation, key, part) == KEMRANK_OK, "%s: preparing fails", kem->id);
    expect_refusal(&stranger, operation, key, part, "another implementation's key");
    memmove(key + 16, key, key_bytes(kem, operation));
    expect_refusal(kem, operation, key + 16, part, "a misaligned key");
    EXPECT(prepare(kem, operation, key + 16, part) == KEMRANK_INVALID_KEY,
           "%s prepares into misaligned memory", kem->id);

    memset(key, 0, key_bytes(kem, operation));
    expect_refusal(kem, operation, key, part, "a wiped key");
}

/* With coins from the system. */
static void exchange_twice(const kemrank_kem *kem, struct exchange *e)
{
    uint8_t first[KR_SHARED_SECRET_BYTES] = {0};
    EXPECT(kemrank_prepare_public_key(kem, key_area.start, e->part[PK]) == KEMRANK_OK &&
               kemrank_encaps_prepared(kem, e->part[CT], first, key_area.start) == KEMRANK_OK &&
               kemrank_encaps_prepared(kem, e->part[CT], e->part[SENT], key_area.start) ==
                   KEMRANK_OK &&
               perform(kem, DECAPS, e) == KEMRANK_OK,
           "%s: an exchange fails", kem->id);
    EXPECT(memcmp(e->part[SENT], e->part[RECEIVED], sizeof first) == 0 &&
               memcmp(e->part[SENT], first, sizeof first) != 0,
           "%s: prepared encaps gives a wrong or a stale secret", kem->id);
}

static void check(const kemrank_kem *kem)
{
    static struct exchange e;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        uint64_t state = seed;
        complete(&e, kem, seed);
        for (int operation = ENCAPS; operation <= DECAPS; operation++) {
            compare(kem, operation, &e);
            misuse(kem, operation, &e);
        }
        exchange_twice(kem, &e);

        e.part[CT][0] ^= 1;
        compare(kem, DECAPS, &e);
        test_fill(&state, e.part[SK], KR_SHARED_SECRET_BYTES); /* which passes ML-KEM's check */
        compare(kem, DECAPS, &e);
        test_fill(&state, e.part[SK], part_bytes(kem, SK));
        compare(kem, DECAPS, &e);
        test_fill(&state, e.part[PK], part_bytes(kem, PK));
        compare(kem, ENCAPS, &e);
    }
}

static const struct kr_prepared_forms *sound;
static enum { TOO_SMALL, CHANGES_KEY, ACCEPTS_ALL } fault;

static size_t faulty_bytes(const kemrank_kem *kem)
{
    return sound->sk_bytes(kem) - (fault == TOO_SMALL ? sound->sk_bytes(kem) / 128 * 64 : 0);
}

static int faulty_decaps(const kemrank_kem *kem, uint8_t *ss, const uint8_t *ct, const void *key,
                         void *open)
{
    static uint8_t accepted[KR_SHARED_SECRET_BYTES];
    static bool known;
    const int status = sound->decaps(kem, ss, ct, key, open);
    if (fault == CHANGES_KEY)
        *(volatile uint8_t *)key = 0;
    if (fault == ACCEPTS_ALL)
        memcpy(known ? ss : accepted, known ? accepted : ss, sizeof accepted);
    known = true;
    return status;
}

static void expect_faults_caught(const kemrank_kem *kem)
{
    struct kr_prepared_forms forms = *(sound = kr_prepared_forms_of(kem));
    struct kr_scheme scheme = *kem->scheme;
    kemrank_kem faulty = *kem;
    forms.sk_bytes = faulty_bytes;
    forms.decaps = faulty_decaps;
    scheme.prepared = &forms;
    faulty.scheme = &scheme;
    for (fault = TOO_SMALL; fault <= ACCEPTS_ALL; fault++)
        expect_caught(check, &faulty,
                      fault == ACCEPTS_ALL ? "decaps gives other bytes" : "decaps faults");
}

int main(int argc, char **argv)
{
    for (int p = 0; p < PARTS; p++)
        areas[p] = test_fence(AREA_BYTES);
    key_area = test_fence(KEY_AREA_BYTES);
    seeds = choose(argc, argv, 1);
    expect_faults_caught(next_chosen(NULL));

    /* A scheme without forms of its own. Only ML-KEM would check its keys too late that way. */
    FOR_EACH_CHOSEN (kem) {
        if (strncmp(kem->id, "ml-kem", strlen("ml-kem")) != 0) {
            struct kr_scheme scheme = *kem->scheme;
            kemrank_kem copying = *kem;
            scheme.prepared = NULL;
            copying.scheme = &scheme;
            check(&copying);
            break;
        }
    }

    unsigned checked = 0;
    FOR_EACH_CHOSEN (kem) {
        check(kem);
        checked++;
    }
    printf("%u implementations give the plain calls' bytes from prepared keys\n", checked);
    return 0;
}
