/* The `list` command. */
#include <stdio.h>

#include "common/cpu.h"
#include "harness/probe/probe.h"
#include "harness/support/text.h"
#include "harness/workloads/task.h"

static void print_set(const kemrank_kem *kem)
{
    const struct kr_scheme *scheme = kem->scheme;
    printf("{\"set\":\"%.*s\",\"family\":\"%s\",\"level\":%d,\"submitted_multiplier\":\"%s\","
           "\"pk_bytes\":%zu,\"sk_bytes\":%zu,\"ct_bytes\":%zu,"
           "\"keygen_coin_bytes\":%zu,\"encaps_coin_bytes\":%zu}\n",
           (int)kr_part_length(kem->id), kem->id, kem->family, kem->level,
           kem->submitted_multiplier, scheme->pk_bytes, scheme->sk_bytes, scheme->ct_bytes,
           scheme->keygen_coin_bytes, scheme->encaps_coin_bytes);
}

static void print_task(const struct kr_task *task)
{
    const struct kr_task_name name = kr_task_name(task);
    fputs("{\"task\":\"", stdout);
    for (const char *const *piece = name.pieces; *piece; piece++)
        fputs(*piece, stdout);
    puts("\"}");
}

int kr_probe_list(void)
{
    const unsigned missing = ~kr_cpu_features();
    for (const kemrank_kem *kem = kr_implementations; kem->id; kem++) {
        if (kem == kr_implementations || !kr_same_part(kem->id, kem[-1].id))
            print_set(kem);
        printf("{\"implementation\":\"%s\",\"runnable\":%s,\"method\":", kem->id,
               kem->cpu_features & missing ? "false" : "true");
        kr_print_string(kem->multiplier->method);
        puts("}");
    }
    kr_task_list(print_task);
    return 0;
}
