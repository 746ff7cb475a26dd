/* Turns the rows that Meson writes to kernels.inc into a table. */
#include "common/cpu.h"
#include "common/kernel.h"

#define KR_KERNELS(scope, backend, multiplier, features, list) extern const struct kr_kernel list[];
#include "kernels.inc"
#undef KR_KERNELS

#define KR_KERNELS(scope, backend, multiplier, features, list)                                     \
    {scope, backend, multiplier, features, list},
const struct kr_kernel_list kr_kernel_lists[] = {
#include "kernels.inc"
    {.kernels = NULL}};
