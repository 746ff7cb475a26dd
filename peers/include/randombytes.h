/* For an implementation that brings no such header. coins.c defines the function. */
#ifndef KR_RANDOMBYTES_H
#define KR_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *out, size_t bytes);

#endif
