/* Names the headers that Meson generates for each ring: RING-NAME.h. NEON's are scheduled for a
 * core, and are called RING-NAME-CORE.h. */
#ifndef KR_TMVP_HEADER_H
#define KR_TMVP_HEADER_H

#include "polymul/ring.h"

#define TMVP_QUOTE(path) #path
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a path.
#if !KR_NEON
#define TMVP_PATH(ring, name) TMVP_QUOTE(ring-name.h)
#elif KR_FOR_M1
#define TMVP_PATH(ring, name) TMVP_QUOTE(ring-name-m1.h)
#else
#define TMVP_PATH(ring, name) TMVP_QUOTE(ring-name-a72.h)
#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#define TMVP_HEADER(name) TMVP_PATH(KR_PLAN, name)

#endif
