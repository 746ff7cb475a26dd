/* A slice holds one bit of every byte of SLICE_BLOCKS AES blocks. Each of the state's sixteen
 * places has a sixteenth of it, and within that each block has a bit. Both forms offer:
 *
 *   move(x, rows, columns)   place (r, c) takes the bits of (r + rows, c + columns)
 *   shift_rows(x, times)     place (r, c) takes the bits of (r, c + times * r)
 *   spread_last_column(x)    place (r, c) takes the bits of (r, 3)
 *   sum_columns(x)           each column becomes the sum of the columns up to it
 *   gather_bytes(words, in)  orders the blocks' bytes so that exchanging the indices of word and
 *                            bit gives the slices
 *   scatter_bytes(out, words, times)  undoes that, and shifts the rows */
#ifndef KR_AES_SLICE_H
#define KR_AES_SLICE_H

#include "common/nineties/nineties.h"

#if KR_V128

#include "common/vector/neon_wasm/moves.h"

typedef kr_u8v slice;
#define SLICE_BLOCKS 8

/* Place (r, c) is byte c of word r + c. This skew makes three of MixColumns' six moves cheaper
 * than a table look-up. */
#define BYTES KR_BYTE_NUMBERS
#define COLUMNS (BYTES & 3)
#define ROWS (((BYTES >> 2) - COLUMNS) & 3)

KR_INLINE slice byte_at(slice rows, slice columns)
{
    return ((rows + columns) & 3) << 2 | (columns & 3);
}

KR_INLINE slice repeat_byte(uint8_t byte)
{
    return kr_splat_u8(byte);
}

KR_INLINE slice first_row(void)
{
    return (slice)(ROWS == 0);
}

KR_INLINE slice move(slice x, uint8_t rows, uint8_t columns)
{
    if (rows == 1 && columns == 0)
        return KR_WINDOW(x, x, 4);
    if (rows == 2 && columns == 0)
        return KR_WINDOW(x, x, 8);
#if KR_NEON
    if (rows == 2 && columns == 2)
        return vreinterpretq_u8_u16(vrev32q_u16(vreinterpretq_u16_u8(x)));
#endif
    return kr_look_up(x, byte_at(ROWS + rows, COLUMNS + columns));
}

KR_INLINE slice shift_rows(slice x, uint8_t times)
{
    return kr_look_up(x, byte_at(ROWS, COLUMNS + ROWS * times));
}

KR_INLINE slice spread_last_column(slice x)
{
    return kr_look_up(x, byte_at(ROWS, repeat_byte(3)));
}

KR_INLINE slice sum_columns(slice x)
{
    x ^= kr_look_up(x, byte_at(ROWS, COLUMNS - 1) | (slice)(COLUMNS < 1));
    return x ^ kr_look_up(x, byte_at(ROWS, COLUMNS - 2) | (slice)(COLUMNS < 2));
}

KR_INLINE void gather_bytes(slice words[8], const uint8_t *blocks)
{
    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        words[i] = kr_look_up(kr_load_u8(blocks + KR_AES_BLOCK * i), COLUMNS << 2 | ROWS);
}

KR_INLINE void scatter_bytes(uint8_t *blocks, const slice words[8], uint8_t times)
{
    const slice rows = BYTES & 3, columns = BYTES >> 2;

    KR_UNROLL
    for (size_t i = 0; i < 8; i++)
        kr_store_u8(blocks + KR_AES_BLOCK * i,
                    kr_look_up(words[i], byte_at(rows, columns + rows * times)));
}

#else

/* The quarters are the rows, and their quarters the columns. */
typedef uint64_t slice;
#define SLICE_BLOCKS 4

#define EVERY_ROW(bits) ((bits) * (slice)0x0001000100010001)

KR_INLINE slice repeat_byte(uint8_t byte)
{
    return EVERY_ROW(byte * 0x0101U);
}

KR_INLINE slice first_row(void)
{
    return UINT16_MAX;
}

/* Rotates the rows in the mask left by some columns. */
KR_INLINE slice rotate_columns(slice x, slice rows, unsigned columns)
{
    slice low = EVERY_ROW(UINT16_MAX >> 4 * columns);
    slice rotated = (x >> 4 * columns & low) | (x << (16 - 4 * columns) & ~low);
    return x ^ ((x ^ rotated) & rows);
}

KR_INLINE slice move(slice x, uint8_t rows, uint8_t columns)
{
    return rotate_columns(x >> 16 * rows | x << (64 - 16 * rows), UINT64_MAX, columns);
}

KR_INLINE slice shift_rows(slice x, uint8_t times)
{
    x = rotate_columns(x, 0xffff0000ffff0000, times);
    return rotate_columns(x, 0xffffffff00000000, 2 * times % 4);
}

KR_INLINE slice sum_columns(slice x)
{
    x ^= x << 4 & EVERY_ROW(0xfff0);
    return x ^ (x << 8 & EVERY_ROW(0xff00));
}

KR_INLINE slice spread_last_column(slice x)
{
    return sum_columns(x >> 12 & EVERY_ROW(0xf));
}

/* Where gather_bytes puts byte i of the blocks, counting through its eight words. */
KR_INLINE size_t gathered_place(size_t i)
{
    size_t block = i / KR_AES_BLOCK, column = i / 4 % 4, row = i % 4;
    return sizeof(slice) * (4 * (column % 2) + block) + 2 * row + column / 2;
}

KR_INLINE void gather_bytes(slice words[8], const uint8_t *blocks)
{
    KR_UNROLL
    for (size_t i = 0; i < 8 * sizeof(slice); i++)
        ((uint8_t *)words)[gathered_place(i)] = blocks[i];
}

KR_INLINE void scatter_bytes(uint8_t *blocks, const slice words[8], uint8_t times)
{
    KR_UNROLL
    for (size_t i = 0; i < 8 * sizeof(slice); i++) {
        size_t shifted = i - i % KR_AES_BLOCK + (i + 4 * times * (i % 4)) % KR_AES_BLOCK;
        blocks[i] = ((const uint8_t *)words)[gathered_place(shifted)];
    }
}

#endif

#endif
