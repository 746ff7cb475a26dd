#include "common/cpu.h"

#include <stdatomic.h>

#include "common/base.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

static unsigned detect(void)
{
    /* Bits of AT_HWCAP, by number because older headers lack some of the names. */
    static const struct {
        unsigned bit, feature;
    } known[] = {{1, KR_CPU_NEON}, {3, KR_CPU_AES},   {4, KR_CPU_PMULL},  {6, KR_CPU_SHA256},
                 {12, KR_CPU_RDM}, {17, KR_CPU_SHA3}, {21, KR_CPU_SHA512}};
    const unsigned long hwcap = getauxval(AT_HWCAP);
    unsigned features = 0;
    for (size_t i = 0; i < KR_COUNT(known); i++)
        if (hwcap >> known[i].bit & 1)
            features |= known[i].feature;
    return features;
}

#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>

static bool sysctl_flag(const char *name)
{
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value;
}

static unsigned detect(void)
{
    /* Every Apple silicon Mac has these; macOS 11 has no names for them. */
    unsigned features = KR_CPU_NEON | KR_CPU_AES | KR_CPU_PMULL | KR_CPU_SHA256 | KR_CPU_RDM;
    if (sysctl_flag("hw.optional.arm.FEAT_SHA3") || sysctl_flag("hw.optional.armv8_2_sha3"))
        features |= KR_CPU_SHA3;
    if (sysctl_flag("hw.optional.arm.FEAT_SHA512") || sysctl_flag("hw.optional.armv8_2_sha512"))
        features |= KR_CPU_SHA512;
    return features;
}

#elif defined(__x86_64__)
#include <cpuid.h>

static bool all(unsigned word, unsigned bits)
{
    return (word & bits) == bits;
}

static unsigned detect(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 }; /* bits of XCR0 */
    unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) ||
        !all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT | bit_AES | bit_PCLMUL))
        return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!all(saved, SAVES_YMM) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        !all(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return 0;
    unsigned features = KR_CPU_AVX2;
    if (all(b, bit_SHA))
        features |= KR_CPU_SHA_NI;
    if (all(c, bit_VAES | bit_VPCLMULQDQ))
        features |= KR_CPU_VAES;
    if (!all(saved, SAVES_ZMM) || !all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL))
        return features;
    if (all(c, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_GFNI))
        features |= KR_CPU_VBMI;
    return features | KR_CPU_AVX512;
}

#else

static unsigned detect(void)
{
#if defined(__aarch64__)
    return KR_CPU_NEON;
#else
    return 0;
#endif
}

#endif

/* A virtual machine traps `cpuid`, so the answer is kept. */
enum { KNOWN = 1 << 30 };
static atomic_uint kept;

/* Never inlined, since the constant-time check watches for its calls. */
KR_NOINLINE unsigned kr_cpu_features(void)
{
    unsigned features = atomic_load_explicit(&kept, memory_order_relaxed);
    if (!features) {
        features = detect() | KNOWN;
        atomic_store_explicit(&kept, features, memory_order_relaxed);
    }
    return features & ~(unsigned)KNOWN;
}

bool kr_cpu_choose_path(unsigned path)
{
    unsigned features = detect();
    unsigned optional = features & KR_CPU_OPTIONAL, hidden = 0;
    for (; optional; optional &= optional - 1, path >>= 1)
        if (path & 1)
            hidden |= optional & -optional;
    if (path == 0)
        features &= ~hidden;
    atomic_store_explicit(&kept, features | KNOWN, memory_order_relaxed);
    return path == 0;
}
