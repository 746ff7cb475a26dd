/* Optional CPU features, read at run time. */
#ifndef KR_CPU_H
#define KR_CPU_H

#include <stdbool.h>

#define KR_CPU_NEON 0x01U
#define KR_CPU_AES 0x02U
#define KR_CPU_PMULL 0x04U
#define KR_CPU_SHA256 0x08U
#define KR_CPU_RDM 0x10U
#define KR_CPU_SHA3 0x20U
#define KR_CPU_SHA512 0x40U
/* Haswell's set: AVX2, BMI1, BMI2, POPCNT, AES-NI and PCLMULQDQ, with the system's support. */
#define KR_CPU_AVX2 0x80U
/* Skylake's: AVX-512 F, BW, DQ and VL, with the system's support. */
#define KR_CPU_AVX512 0x100U
#define KR_CPU_SHA_NI 0x200U
/* VAES and VPCLMULQDQ. */
#define KR_CPU_VAES 0x400U
/* AVX-512's VBMI and VBMI2, and GFNI. */
#define KR_CPU_VBMI 0x800U

/* The features that code asks for at each use, and does without if it must. Every other one belongs
 * to a back end, and so to an id. */
#define KR_CPU_OPTIONAL (KR_CPU_SHA_NI | KR_CPU_VAES | KR_CPU_VBMI)

/* Each marks a function that may use an optional feature. SIMDe's stand-ins need none. */
#define KR_WITH_SHA_NI __attribute__((target("sha")))
#ifdef KR_SIMDE
#define KR_WITH_VAES
#define KR_WITH_VBMI
#else
#define KR_WITH_VAES __attribute__((target("vaes,vpclmulqdq")))
#define KR_WITH_VBMI __attribute__((target("avx512vbmi,avx512vbmi2,gfni")))
#endif

/* The KR_CPU_ bits that this processor has. */
unsigned kr_cpu_features(void);

/* For the checks, which must reach every path that a lesser processor would take. Each path hides
 * another subset of the optional features from kr_cpu_features, and path 0 hides none. After the
 * last path this hides none again, and returns false. */
bool kr_cpu_choose_path(unsigned path);

#endif
