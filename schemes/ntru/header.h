/* Names the headers that generate/ writes for each ring: RING-NAME.h. */
#ifndef KR_NTRU_HEADER_H
#define KR_NTRU_HEADER_H

#define NTRU_QUOTE(path) #path
// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a path.
#define NTRU_PATH(ring, name) NTRU_QUOTE(ring-name.h)
// clang-format on
#define NTRU_HEADER(name) NTRU_PATH(KR_RING, name)

#endif
