/* Optional CPU features, read at run time. */
#ifndef KR_CPU_H
#define KR_CPU_H

#define KR_CPU_NEON 0x01U
#define KR_CPU_AES 0x02U
#define KR_CPU_PMULL 0x04U
#define KR_CPU_SHA256 0x08U
#define KR_CPU_RDM 0x10U
#define KR_CPU_SHA3 0x20U
#define KR_CPU_SHA512 0x40U
/* Haswell's set: AVX2, BMI1, BMI2, POPCNT, AES-NI and PCLMULQDQ, with the system's support. */
#define KR_CPU_AVX2 0x80U
/* Ice Lake's: AVX-512 F, BW, DQ, VL, VBMI, VBMI2, VNNI, BITALG and VPOPCNTDQ, and GFNI, VAES and
 * VPCLMULQDQ, with the system's support. */
#define KR_CPU_AVX512 0x100U
/* Optional for `avx2`, which asks for them at each use. */
#define KR_CPU_SHA_NI 0x200U
#define KR_CPU_VAES 0x400U

/* The KR_CPU_ bits that this processor has. */
unsigned kr_cpu_features(void);

#endif
