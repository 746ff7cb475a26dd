/* Turns the rows that Meson writes to implementations.inc and products.inc into tables. */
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

#define KR_PRODUCTS(name, features, table) extern const struct kr_multiplier table;
#include "products.inc"
#undef KR_PRODUCTS

#define KR_PRODUCTS(name, features, table)                                                         \
    {.id = (name), .family = "ring", .cpu_features = (features), .multiplier = &(table)},
const struct kemrank_kem kr_ring_products[] = {
#include "products.inc"
    {.id = NULL}};
