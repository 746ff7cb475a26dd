/* Names the headers that a generator writes for each ring: RING-NAME.h. */
#ifndef KR_TERNARY_HEADER_H
#define KR_TERNARY_HEADER_H

#define KR_RING_QUOTE(path) #path
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a path.
#define KR_RING_PATH(ring, name) KR_RING_QUOTE(ring-name.h)
// clang-format on
#define KR_RING_HEADER(name) KR_RING_PATH(KR_RING, name)

#endif
