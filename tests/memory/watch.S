/* void call_watched(void (*function)(void), const uintptr_t arguments[5])
 *
 * Calls the function with x19 to x28 and d8 to d15 taken from watched_before. Writes x29 and sp
 * there too, and all of them to watched_after on the return. See registers_test.c for the layout. */
#ifdef __APPLE__
#define SYMBOL(name) _##name
#define PAGE(name) _##name@PAGE
#define PAGE_OFFSET(name) _##name@PAGEOFF
#else
#define SYMBOL(name) name
#define PAGE(name) name
#define PAGE_OFFSET(name) :lo12:name
    .section .note.GNU-stack, "", %progbits
#endif

.macro transfer op, base
    \op x19, x20, [\base, #16]
    \op x21, x22, [\base, #32]
    \op x23, x24, [\base, #48]
    \op x25, x26, [\base, #64]
    \op x27, x28, [\base, #80]
    \op d8, d9, [\base, #96]
    \op d10, d11, [\base, #112]
    \op d12, d13, [\base, #128]
    \op d14, d15, [\base, #144]
.endm

    .text
    .p2align 2
    .globl SYMBOL(call_watched)
SYMBOL(call_watched):
    stp x29, x30, [sp, #-160]!
    mov x29, sp
    transfer stp, sp
    adrp x9, PAGE(watched_before)
    add x9, x9, PAGE_OFFSET(watched_before)
    stp x29, x29, [x9]
    transfer ldp, x9

    mov x10, x0
    ldr x4, [x1, #32]
    ldp x2, x3, [x1, #16]
    ldp x0, x1, [x1]
    blr x10

    adrp x9, PAGE(watched_after)
    add x9, x9, PAGE_OFFSET(watched_after)
    mov x10, sp
    stp x29, x10, [x9]
    transfer stp, x9
    adrp x9, PAGE(watched_before)
    add x9, x9, PAGE_OFFSET(watched_before)
    ldr x10, [x9]
    mov sp, x10
    transfer ldp, sp
    ldp x29, x30, [sp], #160
    ret

/* Planted faults. */
.macro spoiler name, register
    .globl \name
\name:
    add \register, \register, \register
    ret
.endm

    spoiler SYMBOL(spoil_x19), x19
    spoiler SYMBOL(spoil_x28), x28
    spoiler SYMBOL(spoil_x29), x29
    spoiler SYMBOL(spoil_d8), d8
    spoiler SYMBOL(spoil_d15), d15

    .globl SYMBOL(spoil_sp)
SYMBOL(spoil_sp):
    sub sp, sp, #16
    ret
