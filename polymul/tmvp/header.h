/* Names the headers that Meson generates for each ring: RING-NAME.h. */
#ifndef KR_TMVP_HEADER_H
#define KR_TMVP_HEADER_H

#define TMVP_QUOTE(path) #path
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a path.
#define TMVP_PATH(ring, name) TMVP_QUOTE(ring-name.h)
// clang-format on
#define TMVP_HEADER(name) TMVP_PATH(KR_RING, name)

#endif
