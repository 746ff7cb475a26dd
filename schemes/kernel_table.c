/* Turns the rows that Meson writes to kernels.inc into a table. */
#include "common/cpu.h"
#include "common/kernel.h"

/* The reference of every list, in a build without `ref`. */
const struct kr_kernel kr_no_kernels[] = {{.name = NULL}};

#define KR_KERNELS(scope, backend, multiplier, features, list, references)                         \
    extern const struct kr_kernel list[];                                                          \
    extern const struct kr_kernel references[];
#include "kernels.inc"
#undef KR_KERNELS

#define KR_KERNELS(scope, backend, multiplier, features, list, references)                         \
    {scope, backend, multiplier, features, list, references},
const struct kr_kernel_list kr_kernel_lists[] = {
#include "kernels.inc"
    {.kernels = NULL}};
