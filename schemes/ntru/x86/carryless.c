/* Products modulo (2, x^n - 1) by carry-less multiplication of words. */
#include <string.h>

#include "common/cpu.h"
#include "common/vector/vector.h"
#include "schemes/ntru/vector/carryless.h"
#include "schemes/ntru/x86/binary.h"

#define PRODUCT narrow_product
#define WORDS __m128i
#define OPERATION(name) _mm_##name
#define MULTIPLY _mm_clmulepi64_si128
#include "schemes/ntru/x86/windows.h"

#if KR_X86 == 512

#define PRODUCT KR_WITH_VAES wide_product
#define WORDS __m512i
#define OPERATION(name) _mm512_##name
#define MULTIPLY _mm512_clmulepi64_epi128
#include "schemes/ntru/x86/windows.h"

KR_WITH_VAES static void whole_with_vaes(struct ntru_bits *out, const struct ntru_bits *a,
                                         const struct ntru_bits *b)
{
    wide_product(out, a, b, KR_N);
}

KR_WITH_VAES static void half_with_vaes(struct ntru_bits *out, const struct ntru_bits *a,
                                        const struct ntru_bits *b)
{
    wide_product(out, a, b, NTRU_HALF_BITS);
}

#endif

KR_INLINE void multiply(struct ntru_bits *out, const struct ntru_bits *a, const struct ntru_bits *b,
                        size_t bits)
{
#if KR_X86 == 512
    if (kr_cpu_features() & KR_CPU_VAES) {
        (bits == KR_N ? whole_with_vaes : half_with_vaes)(out, a, b);
        return;
    }
#endif
    narrow_product(out, a, b, bits);
}
