/* Turns the rows that Meson writes to implementations.inc into a table. */
#include "common/cpu.h"
#include "schemes/kem.h"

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
