#include "harness/workloads/task.h"

#include "common/cpu.h"

static const char *const kind_names[] = {"kem", "multiplier", "kernel", "keccak"};
static const char *const operation_names[] = {
    "keygen",       "encaps",          "decaps",          "prepare-pk",
    "prepare-sk",   "encaps-prepared", "decaps-prepared", "product",
    "product-full", "inner-product",   "matrix-vector",
};

size_t kr_part_length(const char *id)
{
    size_t length = 0;
    while (id[length] && id[length] != '/')
        length++;
    return length;
}

/* What follows `prefix` in `text`, or NULL if `text` starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

static bool same(const char *a, const char *b)
{
    const char *rest = after(a, b);
    return rest && !*rest;
}

bool kr_same_part(const char *a, const char *b)
{
    for (; *a && *a != '/'; a++, b++)
        if (*a != *b)
            return false;
    return !*b || *b == '/';
}

struct kr_task_name kr_task_name(const struct kr_task *task)
{
    const char *kind = kind_names[task->kind];
    if (task->kem)
        return (struct kr_task_name){
            {kind, ":", task->kem->id, ":", operation_names[task->operation]}};
    const struct kr_kernel_list *list = task->list;
    return (struct kr_task_name){{kind, ":", list->scope, "/", list->backend,
                                  *list->multiplier ? "/" : "", list->multiplier, ":",
                                  task->kernel->name}};
}

/* Wasm's KEMs are timed through the npm package, which has no prepared keys. A peer races in them
 * only with forms of its own. */
static bool has_prepared_keys(const kemrank_kem *kem)
{
#ifdef __wasm__
    (void)kem;
    return false;
#else
    return kem->scheme && (kem->scheme->prepared || !kr_as_peer(kem));
#endif
}

static bool has_operation(const kemrank_kem *kem, enum kr_operation operation)
{
    if (operation >= KR_PREPARE_PK && operation <= KR_DECAPS_PREPARED)
        return has_prepared_keys(kem);
    if (operation == KR_PRODUCT)
        return kem->multiplier->ring->max_small > 0;
    if (operation == KR_PRODUCT_FULL)
        return kem->multiplier->ring->needs_full;
    return kem->scheme && (operation <= KR_DECAPS || kem->scheme->rank > 1);
}

typedef bool stopper(const struct kr_task *task, const void *context);

static bool search_table(const kemrank_kem *kem, struct kr_task *task, stopper *stop,
                         const void *context)
{
    for (const unsigned missing = ~kr_cpu_features(); kem->id; kem++) {
        if (kem->cpu_features & missing)
            continue;
        for (enum kr_operation operation = 0; operation < KR_COUNT(operation_names); operation++) {
            task->kind = operation < KR_PRODUCT ? KR_TASK_KEM : KR_TASK_MULTIPLIER;
            task->kem = kem;
            task->operation = operation;
            task->list = NULL;
            task->kernel = NULL;
            if (has_operation(kem, operation) && stop(task, context))
                return true;
        }
    }
    return false;
}

/* Calls `stop` on every runnable task until it returns true, and leaves that one in `task`. */
static bool search(struct kr_task *task, stopper *stop, const void *context)
{
    const unsigned missing = ~kr_cpu_features();
    if (search_table(kr_implementations, task, stop, context) ||
        search_table(kr_ring_products, task, stop, context))
        return true;
    for (const struct kr_kernel_list *list = kr_kernel_lists; list->kernels; list++) {
        if (list->cpu_features & missing)
            continue;
        const enum kr_task_kind kind =
            same(list->scope, "keccak") ? KR_TASK_KECCAK : KR_TASK_KERNEL;
        for (const struct kr_kernel *kernel = list->kernels; kernel->name; kernel++) {
            *task = (struct kr_task){.kind = kind, .list = list, .kernel = kernel};
            if (stop(task, context))
                return true;
        }
    }
    return false;
}

static bool is_named(const struct kr_task *task, const void *name)
{
    const struct kr_task_name own = kr_task_name(task);
    const char *rest = name;
    for (const char *const *piece = own.pieces; rest && *piece; piece++)
        rest = after(rest, *piece);
    return rest && !*rest;
}

const kemrank_kem *(*kr_find_peer)(const char *id);

static bool find_peer_task(struct kr_task *task, const char *name)
{
    const char *id = after(name, "kem:");
    const kemrank_kem *kem = id && kr_find_peer ? kr_find_peer(id) : NULL;
    for (enum kr_operation operation = 0; kem && operation < KR_PRODUCT; operation++) {
        *task = (struct kr_task){.kind = KR_TASK_KEM, .kem = kem, .operation = operation};
        if (has_operation(kem, operation) && is_named(task, name))
            return true;
    }
    return false;
}

bool kr_task_find(struct kr_task *task, const char *name)
{
    return name && (find_peer_task(task, name) || search(task, is_named, name));
}

struct visitor {
    void (*visit)(const struct kr_task *task);
};

static bool visit_and_go_on(const struct kr_task *task, const void *visitor)
{
    ((const struct visitor *)visitor)->visit(task);
    return false;
}

void kr_task_list(void (*visit)(const struct kr_task *task))
{
    struct kr_task task;
    search(&task, visit_and_go_on, &(struct visitor){visit});
}

const struct kr_kernel *kr_task_reference(const struct kr_task *task)
{
    const char *name = task->kernel->reference ? task->kernel->reference : task->kernel->name;
    for (const struct kr_kernel *kernel = task->list->references; kernel->name; kernel++)
        if (same(kernel->name, name))
            return kernel;
    return NULL;
}
