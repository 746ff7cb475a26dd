/* The compiler's intrinsics for this back end. meson.build beside this file precompiles it. */
#ifndef __ASSEMBLER__
#if KR_NEON
#include <arm_neon.h>
#elif KR_X86
#include "common/vector/x86/intrinsics.h"
#endif
#endif
