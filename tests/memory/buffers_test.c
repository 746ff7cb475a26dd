/* Each operation keeps within buffers of the exact size, at every alignment.
 *
 * A buffer lies 0 to 63 bytes from a guard page, first before it and then after it. The gap holds
 * junk, which must neither change nor change the result. AddressSanitizer also forbids reading it.
 *
 * Usage: test-memory-buffers [GAPS [PATTERN...]]. GAPS is how many of the 64 gaps each
 * implementation meets. The first is always none, and the others move on from one to the next. */
#include "tests/memory/exchange.h"
#include "tests/memory/fault.h"
#include "tests/memory/planted.h"
#include "tests/support/fence.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif

enum { AREA_BYTES = 1 << 16, MARGIN = 2 * KR_ALIGNMENT, JUNK = 0xa5 };

static struct fenced areas[PARTS];
static unsigned long gaps;

/* A buffer, and the junk around it. */
struct placed {
    uint8_t *data;
    size_t bytes, before, after;
};

static struct placed place(enum part part, size_t bytes, size_t gap, bool at_end)
{
    const struct placed p = {at_end ? areas[part].end - gap - bytes : areas[part].start + gap,
                             bytes, at_end ? MARGIN : gap, at_end ? gap : MARGIN};
    memset(p.data - p.before, JUNK, p.before + bytes + p.after);
    ASAN_POISON_MEMORY_REGION(p.data - p.before, p.before);
    ASAN_POISON_MEMORY_REGION(p.data + bytes, p.after);
    return p;
}

static bool release_intact(struct placed p)
{
    bool intact = true;
    ASAN_UNPOISON_MEMORY_REGION(p.data - p.before, p.before + p.bytes + p.after);
    for (size_t i = 1; i <= p.before; i++)
        intact &= *(p.data - i) == JUNK;
    for (size_t i = 0; i < p.after; i++)
        intact &= p.data[p.bytes + i] == JUNK;
    return intact;
}

static void check_call(const kemrank_kem *kem, enum operation operation,
                       const struct exchange *want, size_t gap, bool at_end)
{
    const char *name = operation_names[operation];
    struct placed placed[PARTS];
    uint8_t *part[PARTS];
    for (int p = 0; p < PARTS; p++) {
        /* An odd factor gives each part every gap, and the parts different ones. */
        placed[p] = place(p, part_bytes(kem, p), gap * (2 * p + 1) % KR_ALIGNMENT, at_end);
        part[p] = placed[p].data;
        if (reads(operation, p))
            memcpy(part[p], want->part[p], placed[p].bytes);
    }
    on_fault_say("%s: %s faults at gap %zu\n", kem->id, name, gap);
    EXPECT(perform_at(kem, operation, part) == KEMRANK_OK, "%s: %s fails", kem->id, name);

    for (int p = 0; p < PARTS; p++) {
        const bool same = memcmp(part[p], want->part[p], placed[p].bytes) == 0;
        EXPECT(release_intact(placed[p]), "%s: %s writes outside a buffer", kem->id, name);
        EXPECT(same || !reads(operation, p), "%s: %s changes an input", kem->id, name);
        EXPECT(same || !writes(operation, p), "%s: %s depends on its buffers' place", kem->id,
               name);
    }
}

static void check(const kemrank_kem *kem)
{
    static struct exchange want;
    static size_t turn;
    complete(&want, kem, 1);
    for (unsigned long i = 0; i < gaps; i++) {
        const size_t gap = i ? 1 + turn++ % (KR_ALIGNMENT - 1) : 0;
        for (int operation = 0; operation < OPERATIONS; operation++)
            for (int at_end = 0; at_end < 2; at_end++)
                check_call(kem, operation, &want, gap, at_end);
    }
}

/* The faults wait for guarded buffers, and hide from sanitizers so that the check meets them. */
#define FAULT(name, statement)                                                                     \
    __attribute__((no_sanitize("address"))) static void name(uint8_t *ss, const uint8_t *input,    \
                                                             size_t bytes)                         \
    {                                                                                              \
        volatile uint8_t *ct = (uint8_t *)input;                                                   \
        (void)ct, (void)bytes;                                                                     \
        if ((uintptr_t)ss - (uintptr_t)areas[RECEIVED].start < AREA_BYTES)                         \
            (statement);                                                                           \
    }

FAULT(read_past, (void)ct[bytes])
FAULT(read_before, (void)ct[-1])
FAULT(write_past, ss[KR_SHARED_SECRET_BYTES] = 0)
FAULT(change_input, ct[0] ^= 1)
FAULT(assume_alignment, ss[0] ^= (uintptr_t)ct & 15)

int main(int argc, char **argv)
{
    for (int p = 0; p < PARTS; p++)
        areas[p] = test_fence(AREA_BYTES);
    const unsigned long wanted = choose(argc, argv, EMULATED ? 2 : 4);

    const kemrank_kem *first = next_chosen(NULL);
    gaps = 2;
    expect_caught(check, plant(first, read_past), "decaps faults at gap 0");
    expect_caught(check, plant(first, read_before), "decaps faults at gap 0");
    expect_caught(check, plant(first, write_past), "writes outside a buffer");
    expect_caught(check, plant(first, change_input), "changes an input");
    expect_caught(check, plant(first, assume_alignment), "depends on its buffers' place");

    unsigned checked = 0;
    gaps = wanted;
    FOR_EACH_CHOSEN (kem) {
        check(kem);
        checked++;
    }
    printf("%u implementations keep within their buffers at %lu gaps\n", checked, gaps);
    return 0;
}
