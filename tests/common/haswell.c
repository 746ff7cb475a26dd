/* Replaces common/cpu.c, to hide the extensions that `avx2` uses only where it finds them. */
#include "common/cpu.h"

unsigned kr_cpu_features(void)
{
    const int haswell = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                        __builtin_cpu_supports("aes");
    return haswell ? KR_CPU_AVX2 : 0;
}
