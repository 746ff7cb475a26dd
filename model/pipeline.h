/* An out-of-order core that consumes an instruction trace as the emulator produces it.
 * Python reaches this file through ctypes; pipeline.py mirrors the structures. */
#ifndef KR_MODEL_PIPELINE_H
#define KR_MODEL_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum op_kind { OP_PLAIN, OP_LOAD, OP_STORE, OP_JUMP, OP_BRANCH };

/* The memory that an instruction touches, as access.py explains. */
enum extend { INDEX_WHOLE, INDEX_UNSIGNED, INDEX_SIGNED };
struct access {
    int32_t offset;
    uint16_t base, index, bytes;
    uint8_t shift, extend;
};

/* One decoded instruction. Register 0 means none, and ends a list. */
struct op {
    uint8_t decoded, kind, latency, slots, accumulator, accumulator_latency, writeback, unused;
    uint8_t sources[8], results[4];
    uint16_t uops[3][2]; /* pipe mask, cycles for which the pipe is held */
    struct access access;
};

/* The settings that cores/core.py explains. */
struct core {
    int32_t fetch, taken, taken_interval, mispredict, width, window, vector_renames, queue;
    int32_t narrow_pipes, alternating_pipes;
    int32_t splits_memory, forward, forward_narrow, unaligned;
    int32_t icache_kib, icache_ways, icache_miss, dcache_kib, dcache_ways, dcache_miss;
};

/* The program. Each array has an entry per instruction from `base` on. */
struct code {
    uint64_t base, instructions;
    struct op *ops;
    uint64_t *executed, *cycles;    /* totals, which the pipeline adds to */
    void (*decode)(uint64_t index); /* fills ops[index] */
    uint64_t stack_base;            /* addresses from here up are stack */
    uint64_t lowest_stack;          /* the lowest of them that was accessed */
    int (*read_register)(void *uc, int number, void *value); /* Unicorn's */
    /* If not null, it hears of each unconditional jump, by index, as that retires. */
    void (*on_jump)(uint64_t source, uint64_t target, int64_t cycle);
    int64_t cycle; /* in which the last call ended */
};

struct pipeline;

/* The caller provides the memory. A reset gives a core with cold caches and predictors, or
 * false if the settings do not fit the pipeline's tables. */
size_t pipeline_bytes(void);
bool pipeline_reset(struct pipeline *p, const struct core *core, struct code *code);

/* Unicorn's hook, which runs before each instruction. */
void pipeline_on_instruction(void *uc, uint64_t pc, uint32_t size, struct pipeline *p);

/* Ends a call: its last instruction has no successor to wait for. */
void pipeline_drain(struct pipeline *p);

#endif
