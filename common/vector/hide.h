/* The one barrier that keeps a compiler from knowing where a pointer points. */
#ifndef KR_VECTOR_HIDE_H
#define KR_VECTOR_HIDE_H

#include "common/base.h"

/* Returns its argument, at no cost. A loop then loads a table's entries where it uses them, when
 * the compiler would load them all beforehand and spill them. For Wasm, Clang also keeps an array
 * in memory and writes constant offsets into the loads and stores, where an engine adds them for
 * free. */
KR_INLINE void *kr_hide(const void *pointer)
{
    __asm__ volatile("" : "+r"(pointer));
    return (void *)pointer;
}

#endif
