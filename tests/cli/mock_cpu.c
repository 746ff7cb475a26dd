/* schemes/api.c on a CPU that the arguments describe, with a build's ids and none of its code.
 *
 * Usage: PROGRAM VENDOR FAMILY MODEL avx2|avx512 ID... prints what kemrank_find gives for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cpu.h"
#include "common/cpu_kind.h"
#include "schemes/kem.h"

#define KR_IMPLEMENTATION(name, family, submitted, level, features, ...)                           \
    {.id = (name), .cpu_features = (features)},
const struct kemrank_kem kr_implementations[] = {
#include "implementations.inc"
    {.id = NULL}};

static struct kr_cpu_kind kind;
static unsigned features;

struct kr_cpu_kind kr_cpu_kind(void)
{
    return kind;
}

unsigned kr_cpu_features(void)
{
    return features;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    snprintf(kind.vendor, sizeof kind.vendor, "%s", argv[1]);
    kind.family = (unsigned)strtoul(argv[2], NULL, 10);
    kind.model = (unsigned)strtoul(argv[3], NULL, 10);
    features = KR_CPU_AVX2 | (strcmp(argv[4], "avx512") == 0 ? KR_CPU_AVX512 : 0);
    for (int i = 5; i < argc; i++) {
        const kemrank_kem *kem = kemrank_find(argv[i]);
        puts(kem ? kemrank_id(kem) : "none");
    }
    return 0;
}
