/* NIST's name for the same header. */
#include "randombytes.h"
