/* Turns the rows that Meson writes to implementations.inc into tables. */
#include "common/cpu.h"
#include "schemes/kem.h"

#define KR_ABSENT(set, multiplier, reason)

#define KR_IMPLEMENTATION(id, family, submitted, level, features, scheme, multiplier, hash, wiper) \
    extern const struct kr_scheme scheme;                                                          \
    extern const struct kr_multiplier multiplier;                                                  \
    extern kr_hash_runner hash;                                                                    \
    extern const size_t hash##_stack;                                                              \
    extern kr_stack_wiper wiper;
#include "implementations.inc"
#undef KR_IMPLEMENTATION

#define KR_IMPLEMENTATION(id, family, submitted, level, features, scheme, multiplier, hash, wiper) \
    {id, family, submitted, level, features, &(scheme), &(multiplier), hash, &hash##_stack, wiper},
const struct kemrank_kem kr_implementations[] = {
#include "implementations.inc"
    {.id = NULL}};
#undef KR_IMPLEMENTATION
#undef KR_ABSENT

#define KR_IMPLEMENTATION(...)
#define KR_ABSENT(set, multiplier, reason) {set, multiplier, reason},
const struct kr_absence kr_absences[] = {
#include "implementations.inc"
    {.set = NULL}};
