#include "pipeline.h"

#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum {
    PIPES = 16,
    HORIZON = 1 << 14, /* no instruction issues this many cycles after its dispatch */
    WAYS = 8,
    SETS = 1024,
    RING = 1024,
    LINE = 64,
    FIRST_VECTOR = 40,
    HISTORY = 1 << 16,
    STORES = 1 << 15,
    FETCH_AHEAD = 24,
};

struct cache {
    uint32_t sets, ways, last_line, line[SETS][WAYS];
};

/* The times at which the last `size` users of a resource let go of it. */
struct ring {
    int64_t at[RING];
    int next, size;
};

struct step {
    uint32_t pc, address, bytes;
};

/* The latest store to an 8-byte word. */
struct store {
    uint32_t word, bytes;
    int64_t at;
};

struct pipeline {
    struct core core;
    struct code *code;
    struct step pending; /* waits for its successor; pc 0 if none */

    int64_t fetch, last_target, slot, retired;
    int fetched;
    int64_t ready[80];
    struct ring window, renames, fetch_queue;

    /* Issue queues: `waiting` counts the micro-ops that issue after cycle `now`, and
     * `leaving[t]` those that issue in cycle t. */
    int64_t now, entered[PIPES];
    int turn; /* which of the alternating pipes was used last */
    uint8_t waiting[PIPES], leaving[HORIZON][PIPES];
    uint32_t busy[PIPES][HORIZON]; /* holds t at index t if the pipe is taken in cycle t */

    struct store stored[STORES];
    uint64_t history;
    uint8_t by_pc[HISTORY], by_history[HISTORY], trust_history[HISTORY];
    struct cache icache, dcache;
};

static bool missed(struct cache *c, uint32_t line)
{
    if (line == c->last_line)
        return false;
    c->last_line = line;
    uint32_t *set = c->line[line % c->sets];
    uint32_t displaced = line;
    for (uint32_t way = 0; way < c->ways; way++) {
        const uint32_t held = set[way];
        set[way] = displaced;
        if (held == line)
            return false;
        displaced = held;
    }
    return true;
}

static int ring_step(const struct ring *r, int index)
{
    return index + 1 == r->size ? 0 : index + 1;
}

static void ring_push(struct ring *r, int64_t at)
{
    r->at[r->next] = at;
    r->next = ring_step(r, r->next);
}

static void train(uint8_t *counter, bool up)
{
    *counter += up ? *counter < 3 : -(*counter > 0);
}

/* A tournament of a per-branch counter and one indexed by the last 48 outcomes. */
static bool mispredicted(struct pipeline *p, uint32_t pc, bool taken)
{
    const uint32_t i = pc / 4 % HISTORY;
    const uint32_t h = (uint32_t)((((p->history << 16) ^ pc) * 0x9e3779b97f4a7c15U) >> 48);
    const bool simple = p->by_pc[i] > 1, deep = p->by_history[h] > 1;
    const bool guess = p->trust_history[i] > 1 ? deep : simple;
    if (simple != deep)
        train(&p->trust_history[i], deep == taken);
    train(&p->by_pc[i], taken);
    train(&p->by_history[h], taken);
    p->history = p->history << 1 | taken;
    return guess != taken;
}

static void advance(struct pipeline *p, int64_t to)
{
    while (p->now < to) {
        const size_t t = (size_t)++p->now % HORIZON;
        for (int pipe = 0; pipe < PIPES; pipe++)
            p->waiting[pipe] -= p->leaving[t][pipe];
        memset(p->leaving[t], 0, PIPES);
    }
}

/* The next of two alternating pipes, or else the pipe with the emptiest queue. */
static int choose_pipe(struct pipeline *p, unsigned mask)
{
    const struct core *c = &p->core;
    if (mask == (unsigned)c->alternating_pipes) {
        p->turn ^= 1;
        return __builtin_ctz(mask) + p->turn;
    }
    int pipe = 0, fewest = 1 << 30;
    for (; mask; mask &= mask - 1) {
        const int candidate = __builtin_ctz(mask);
        const bool taken = (c->narrow_pipes >> candidate & 1) && p->entered[candidate] >= p->now;
        const int load = p->waiting[candidate] + (taken ? c->queue : 0);
        pipe = load < fewest ? candidate : pipe;
        fewest = load < fewest ? load : fewest;
    }
    return pipe;
}

/* Queues a micro-op for one of the pipes in `mask`, and returns its issue cycle. A full queue
 * delays `dispatch`. */
static int64_t issue(struct pipeline *p, unsigned mask, int hold, int64_t *dispatch, int64_t ready)
{
    const struct core *c = &p->core;
    advance(p, *dispatch);
    const int pipe = choose_pipe(p, mask);
    if (c->narrow_pipes >> pipe & 1)
        advance(p, p->entered[pipe] + 1);
    while (p->waiting[pipe] == c->queue)
        advance(p, p->now + 1);
    p->entered[pipe] = *dispatch = p->now;

    uint32_t *busy = p->busy[pipe];
    int64_t end = MAX(ready, p->now + 1);
    for (int idle = 0; idle < hold; end++)
        idle = busy[(size_t)end % HORIZON] == (uint32_t)end ? 0 : idle + 1;
    const int64_t at = end - hold;
    for (int64_t t = at; t < end; t++)
        busy[(size_t)t % HORIZON] = (uint32_t)t;
    p->waiting[pipe]++;
    p->leaving[(size_t)at % HORIZON][pipe]++;
    return at;
}

/* The earliest cycle at which the front end and the renamer can hand over the instruction. */
static int64_t fetch_and_rename(struct pipeline *p, const struct op *op, uint32_t pc)
{
    const struct core *c = &p->core;
    if (p->fetched == c->fetch) {
        p->fetch++;
        p->fetched = 0;
    }
    if (missed(&p->icache, pc / LINE))
        p->fetch += c->icache_miss;
    p->fetch = MAX(p->fetch, p->fetch_queue.at[p->fetch_queue.next]);
    p->fetched++;

    int64_t dispatch = MAX(p->fetch, p->slot / c->width);
    dispatch = MAX(dispatch, p->window.at[p->window.next]);
    for (int k = 0, i = p->renames.next; k < 4 && op->results[k]; k++)
        if (op->results[k] >= FIRST_VECTOR) {
            dispatch = MAX(dispatch, p->renames.at[i]);
            i = ring_step(&p->renames, i);
        }
    return dispatch;
}

static void execute(struct pipeline *p, bool taken)
{
    const struct core *c = &p->core;
    const struct step step = p->pending;
    const uint64_t index = (step.pc - p->code->base) / 4;
    const struct op *op = &p->code->ops[index];

    int64_t dispatch = fetch_and_rename(p, op, step.pc);
    int64_t ready = 0;
    for (int k = 0; k < 8 && op->sources[k]; k++)
        ready = MAX(ready, p->ready[op->sources[k]]);
    if (op->accumulator)
        ready = MAX(ready, p->ready[op->accumulator] - (op->latency - op->accumulator_latency));

    const bool wide_load = op->kind == OP_LOAD && step.bytes >= 16;
    int stall = wide_load && step.address % 8 ? c->unaligned * (int)(step.bytes / 16) : 0;
    const uint32_t first = step.address / 8;
    const uint32_t end = step.bytes ? (step.address + step.bytes + 7) / 8 : first;
    for (uint32_t word = first; word < end; word++) {
        if (missed(&p->dcache, word / (LINE / 8)))
            stall += c->dcache_miss;
        const struct store *store = &p->stored[word % STORES];
        if (op->kind == OP_LOAD && store->word == word) {
            const int delay = wide_load && store->bytes < 8 ? c->forward_narrow : c->forward;
            ready = MAX(ready, store->at + delay);
        }
    }

    int64_t start = MAX(ready, dispatch);
    const bool split = c->splits_memory && (op->kind == OP_LOAD || op->kind == OP_STORE);
    for (int k = 0; k < 3 && op->uops[k][0]; k++) {
        const int parts = split ? op->uops[k][1] : 1, hold = split ? 1 : op->uops[k][1];
        for (int part = 0; part < parts; part++) {
            const int64_t at =
                issue(p, op->uops[k][0], hold + (k || part ? 0 : stall), &dispatch, ready);
            start = MAX(start, at);
        }
    }
    const int64_t done = start + op->latency + (op->kind == OP_LOAD ? stall : 0);
    const int64_t retired = MAX(p->retired, done);
    p->code->executed[index]++;
    p->code->cycles[index] += (uint64_t)(retired - p->retired);
    p->retired = retired;

    if (op->writeback)
        p->ready[op->writeback] = MAX(p->ready[op->writeback], dispatch + 1) + 1;
    for (int k = 0; k < 4 && op->results[k]; k++) {
        p->ready[op->results[k]] = done;
        if (op->results[k] >= FIRST_VECTOR)
            ring_push(&p->renames, retired);
    }
    for (uint32_t word = first; op->kind == OP_STORE && word < end; word++)
        p->stored[word % STORES] = (struct store){word, step.bytes, start};
    p->slot = MAX(p->slot, dispatch * c->width) + op->slots;
    ring_push(&p->fetch_queue, dispatch);
    ring_push(&p->window, retired);

    if (taken) {
        p->fetch = p->last_target = MAX(p->fetch + c->taken, p->last_target + c->taken_interval);
        p->fetched = 0;
    }
    if (op->kind == OP_BRANCH && mispredicted(p, step.pc, taken))
        p->fetch = MAX(p->fetch, done + c->mispredict);
}

size_t pipeline_bytes(void)
{
    return sizeof(struct pipeline);
}

static bool within(int value, int most)
{
    return value > 0 && value <= most;
}

static bool shape_cache(struct cache *c, int kib, int ways)
{
    if (!within(ways, WAYS))
        return false;
    c->ways = (uint32_t)ways;
    c->sets = (uint32_t)(kib * 1024 / LINE / ways);
    return within((int)c->sets, SETS);
}

bool pipeline_reset(struct pipeline *p, const struct core *core, struct code *code)
{
    memset(p, 0, sizeof *p);
    p->core = *core;
    p->code = code;
    p->fetch = 1;
    code->cycle = 0;
    p->window.size = core->window;
    p->renames.size = core->vector_renames;
    p->fetch_queue.size = FETCH_AHEAD;
    return core->width > 0 && within(core->window, RING) && within(core->vector_renames, RING) &&
           within(core->queue, UINT8_MAX) &&
           shape_cache(&p->icache, core->icache_kib, core->icache_ways) &&
           shape_cache(&p->dcache, core->dcache_kib, core->dcache_ways);
}

static uint64_t address_of(const struct code *code, void *uc, const struct access *access)
{
    uint64_t base = 0, index = 0;
    code->read_register(uc, access->base, &base);
    if (access->index)
        code->read_register(uc, access->index, &index);
    if (access->extend != INDEX_WHOLE)
        index = access->extend == INDEX_SIGNED ? (uint64_t)(int32_t)index : (uint32_t)index;
    return base + (uint64_t)access->offset + (index << access->shift);
}

void pipeline_on_instruction(void *uc, uint64_t pc, uint32_t size, struct pipeline *p)
{
    (void)size;
    struct code *code = p->code;
    const uint64_t index = (pc - code->base) / 4;
    if (p->pending.pc) {
        const uint64_t before = (p->pending.pc - code->base) / 4;
        execute(p, index != before + 1);
        if (code->on_jump && code->ops[before].kind == OP_JUMP)
            code->on_jump(before, index, p->retired);
    }
    p->pending = (struct step){0};

    if (index >= code->instructions)
        return; /* the emulator is about to report the stray jump */
    const struct op *op = &code->ops[index];
    if (!op->decoded)
        code->decode(index);
    const uint64_t address = op->access.bytes ? address_of(code, uc, &op->access) : 0;
    p->pending = (struct step){(uint32_t)pc, (uint32_t)address, op->access.bytes};
    if (address >= code->stack_base && address < code->lowest_stack)
        code->lowest_stack = address;
}

void pipeline_drain(struct pipeline *p)
{
    if (p->pending.pc)
        execute(p, true);
    p->pending.pc = 0;
    p->code->cycle = p->retired;
}
