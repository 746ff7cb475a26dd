/* The intrinsics of this x86 back end.
 *
 * GCC takes longer to read the AVX-512 in immintrin.h than to compile most of our files. So for
 * plain AVX2, the versions whose layout is known read only the parts that the back end can use. */
#ifndef KR_VECTOR_X86_INTRINSICS_H
#define KR_VECTOR_X86_INTRINSICS_H

#if KR_X86 == 256 && !defined(__VAES__) && !defined(__clang__) && __GNUC__ >= 12 &&                \
    __GNUC__ <= 14 && !defined(_IMMINTRIN_H_INCLUDED)
#include <smmintrin.h>
#include <wmmintrin.h>
#include <x86gprintrin.h>

/* The rest refuse to be read outside immintrin.h, which can still follow. */
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>

#include <avx2intrin.h>
#include <shaintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

#endif
