/* Holds the runner RUNNER to the answers in CASES, which hash_cases.py writes. */
#include <string.h>

#include "common/cpu.h"
#include "common/hash.h"
#include "tests/support/fence.h"

#define SKIPPED 77
#define CANARY 0xa5
#define CANARY_BYTES 32

struct input {
    int source; /* an earlier job of the list, or -1 for the pool */
    uint16_t offset, bytes;
};

struct job_case {
    enum kr_hash_function function;
    uint32_t after;
    bool ends_list;
    struct input head, tail;
    uint16_t skip_bytes, out_bytes;
    uint32_t crc;
};

#include CASES

kr_hash_runner KR_COMMON_NAME(RUNNER);

/* Each buffer has a page of its own, between two that fault. */
enum { HEAD, TAIL, OUT, BUFFERS };
static uint8_t *pages[KR_MAX_HASH_JOBS][BUFFERS];
static size_t page_bytes;

static void map_pages(void)
{
    for (size_t job = 0; job < KR_MAX_HASH_JOBS; job++) {
        for (size_t i = 0; i < BUFFERS; i++) {
            const struct fenced page = test_fence(1);
            pages[job][i] = page.start;
            page_bytes = (size_t)(page.end - page.start);
        }
    }
}

enum placement { PAGE_START, PAGE_END, MISALIGNED, PLACEMENTS };

static uint8_t *place(uint8_t *page, size_t bytes, enum placement placement)
{
    size_t offset = placement == PAGE_END ? page_bytes - bytes : 0;
    memset(page, CANARY, page_bytes);
    return page + (placement == MISALIGNED ? CANARY_BYTES + 1 + 2 * (bytes % 8) : offset);
}

static const uint8_t *place_input(uint8_t *page, const struct input *input,
                                  const struct kr_hash_job *jobs, enum placement placement)
{
    if (input->source >= 0)
        return jobs[input->source].out;
    if (input->bytes == 0)
        return NULL;
    return memcpy(place(page, input->bytes, placement), pool + input->offset, input->bytes);
}

static uint32_t crc32(const uint8_t *data, size_t bytes)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes; i++) {
        crc ^= data[i];
        for (size_t bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static bool canaries_intact(const uint8_t *page, const struct kr_hash_job *job)
{
    size_t start = (size_t)(job->out - page), end = start + job->out_bytes;
    for (size_t i = 0; i < CANARY_BYTES; i++)
        if ((i < start && page[start - 1 - i] != CANARY) ||
            (end + i < page_bytes && page[end + i] != CANARY))
            return false;
    return true;
}

static void check_list(const struct job_case *list, size_t count, enum placement placement)
{
    struct kr_hash_job jobs[KR_MAX_HASH_JOBS] = {0};

    for (size_t i = 0; i < count; i++) {
        const struct job_case *c = &list[i];
        bool same_head = i > 0 && !memcmp(&c->head, &list[i - 1].head, sizeof c->head);
        jobs[i] = (struct kr_hash_job){
            .function = c->function,
            .after = c->after,
            .head = same_head ? jobs[i - 1].head
                              : place_input(pages[i][HEAD], &c->head, jobs, placement),
            .tail = place_input(pages[i][TAIL], &c->tail, jobs, placement),
            .head_bytes = c->head.bytes,
            .tail_bytes = c->tail.bytes,
            .skip_bytes = c->skip_bytes,
            .out_bytes = c->out_bytes,
            .out = place(pages[i][OUT], c->out_bytes, placement),
        };
    }
    KR_COMMON_NAME(RUNNER)(jobs, count);
    for (size_t i = 0; i < count; i++) {
        const struct job_case *c = &list[i];
        EXPECT(crc32(jobs[i].out, c->out_bytes) == c->crc,
               "case %td (job %zu of %zu, function %d, in %d+%d, out %d+%d): wrong output",
               c - cases, i, count, c->function, c->head.bytes, c->tail.bytes, c->skip_bytes,
               c->out_bytes);
        EXPECT(canaries_intact(pages[i][OUT], &jobs[i]), "case %td: wrote outside its output",
               c - cases);
    }
}

static void check_all(void)
{
    KR_COMMON_NAME(RUNNER)(NULL, 0);
    for (size_t first = 0, last = 0; last < KR_COUNT(cases); last++) {
        if (!cases[last].ends_list)
            continue;
        for (enum placement placement = 0; placement < PLACEMENTS; placement++)
            check_list(cases + first, last + 1 - first, placement);
        first = last + 1;
    }
}

int main(void)
{
    if (FEATURES & ~kr_cpu_features())
        return SKIPPED;
    map_pages();
    for (unsigned path = 0; kr_cpu_choose_path(path); path++)
        check_all();
    return 0;
}
