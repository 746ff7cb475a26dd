/* AES-256 in counter mode, bitsliced, so that no address depends on the key.
 *
 * The rounds leave out ShiftRows, as in Adomnicai and Peyrin's "Fixslicing AES-like ciphers". After
 * round i the state owes i of them, so MixColumns finds each column on a slant, and the round key
 * is shifted back to match. */
#include "common/nineties/aes_sbox.h"

#define BATCH_BYTES (SLICE_BLOCKS * KR_AES_BLOCK)

/* A batch takes blocks from jobs four at a time. */
#define PIECE_BYTES (4 * KR_AES_BLOCK)
#define PIECES (BATCH_BYTES / PIECE_BYTES)

/* Every round key after the first includes SBOX_CONSTANT, which `substitute` leaves out: ShiftRows
 * and MixColumns both map a state of equal bytes to itself. */
struct schedule {
    slice keys[KR_AES256_ROUNDS + 1][8];
};

/* Counter blocks that wait to be encrypted, from one job or several. */
struct batch {
    uint8_t blocks[BATCH_BYTES];
    struct {
        uint8_t *out;
        size_t bytes;
    } pieces[PIECES];
    size_t count;
};

/* Exchanges the index of a word with the index of a bit in its byte. */
KR_INLINE void transpose_bits(slice words[8])
{
    static const uint8_t low_bits[3] = {0x55, 0x33, 0x0f};

    KR_UNROLL
    for (unsigned level = 0; level < 3; level++) {
        unsigned step = 1U << level;
        KR_UNROLL
        for (unsigned i = 0; i < 8; i++) {
            if (i & step)
                continue;
            slice moved = (words[i] >> step ^ words[i + step]) & repeat_byte(low_bits[level]);
            words[i] ^= moved << step;
            words[i + step] ^= moved;
        }
    }
}

/* Adds a public byte at the places in the mask. */
KR_INLINE void add_byte(slice s[8], unsigned byte, slice places)
{
    KR_UNROLL
    for (unsigned bit = 0; bit < 8; bit++)
        if (byte >> bit & 1)
            s[bit] ^= places;
}

static void expand_key(struct schedule *schedule, const uint8_t *key)
{
    slice(*keys)[8] = schedule->keys;
    uint8_t copies[BATCH_BYTES];

    for (size_t i = 0; i < 2; i++) {
        for (size_t block = 0; block < SLICE_BLOCKS; block++)
            memcpy(copies + KR_AES_BLOCK * block, key + KR_AES_BLOCK * i, KR_AES_BLOCK);
        gather_bytes(keys[i], copies);
        transpose_bits(keys[i]);
    }

    for (unsigned i = 2; i <= KR_AES256_ROUNDS; i++) {
        slice word[8];
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++)
            word[bit] = spread_last_column(keys[i - 1][bit]);
        substitute(word);
        add_byte(word, SBOX_CONSTANT, repeat_byte(0xff));
        if (i % 2 == 0) {
            KR_UNROLL
            for (size_t bit = 0; bit < 8; bit++)
                word[bit] = move(word[bit], 1, 0);
            add_byte(word, 1U << (i / 2 - 1), first_row());
        }
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++)
            keys[i][bit] = sum_columns(keys[i - 2][bit]) ^ word[bit];
    }
    for (size_t i = 1; i <= KR_AES256_ROUNDS; i++) {
        KR_UNROLL
        for (size_t bit = 0; bit < 8; bit++)
            keys[i][bit] = shift_rows(keys[i][bit], -i % 4);
        add_byte(keys[i], SBOX_CONSTANT, repeat_byte(0xff));
    }
}

KR_INLINE void add_key(slice s[8], const slice key[8])
{
    KR_UNROLL
    for (size_t bit = 0; bit < 8; bit++)
        s[bit] ^= key[bit];
}

/* Row r becomes 2(s[r] + s[r+1]) + s[r+1] + (s[r+2] + s[r+3]). Doubling moves each bit up, and
 * folds the top one into the bits of x^4 + x^3 + x + 1. */
KR_INLINE void mix_columns(slice s[8], uint8_t slant)
{
    slice pairs[8];

    KR_UNROLL
    for (size_t bit = 0; bit < 8; bit++) {
        slice next = move(s[bit], 1, slant);
        pairs[bit] = s[bit] ^ next;
        s[bit] = next ^ move(pairs[bit], 2, 2 * slant % 4);
    }
    KR_UNROLL
    for (size_t bit = 1; bit < 8; bit++)
        s[bit] ^= pairs[bit - 1];
    add_byte(s, 0x1b, pairs[7]);
}

/* Runs every round but the first key's addition and the last's. */
KR_INLINE void apply_rounds(slice s[8], const struct schedule *schedule)
{
    for (size_t done = 0;; done += 4) {
        KR_UNROLL
        for (size_t i = 1; i <= 4; i++) {
            substitute(s);
            if (i == KR_AES256_ROUNDS % 4 && done + i == KR_AES256_ROUNDS)
                return;
            mix_columns(s, i % 4);
            add_key(s, schedule->keys[done + i]);
        }
    }
}

static void encrypt_blocks(uint8_t blocks[BATCH_BYTES], const struct schedule *schedule)
{
    slice s[8];

    gather_bytes(s, blocks);
    transpose_bits(s);
    add_key(s, schedule->keys[0]);
    apply_rounds(s, schedule);
    add_key(s, schedule->keys[KR_AES256_ROUNDS]);
    transpose_bits(s);
    scatter_bytes(blocks, s, KR_AES256_ROUNDS % 4);
}

static void flush(struct batch *batch, const struct schedule *schedule)
{
    encrypt_blocks(batch->blocks, schedule);
    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *piece = batch->blocks + PIECE_BYTES * i;
        if (batch->pieces[i].bytes >= PIECE_BYTES)
            memcpy(batch->pieces[i].out, piece, PIECE_BYTES);
        else
            kr_copy_short(batch->pieces[i].out, piece, batch->pieces[i].bytes, PIECE_BYTES);
    }
    batch->count = 0;
}

void KR_COMMON_NAME(aes256_ctr)(const struct kr_hash_job *jobs, size_t count)
{
    struct schedule schedule;
    struct batch batch = {0};

    expand_key(&schedule, jobs->head);
    for (const struct kr_hash_job *job = jobs; job < jobs + count; job++) {
        uint64_t nonce[2];
        kr_aes_nonce(nonce, job);
        uint64_t counter = job->skip_bytes / KR_AES_BLOCK;
        for (size_t done = 0; done < job->out_bytes; done += PIECE_BYTES) {
            uint8_t *piece = batch.blocks + PIECE_BYTES * batch.count;
            KR_UNROLL
            for (size_t at = 0; at < PIECE_BYTES; at += KR_AES_BLOCK) {
                const uint64_t block[2] = {nonce[0], nonce[1] | __builtin_bswap64(counter++)};
                memcpy(piece + at, block, sizeof block);
            }
            batch.pieces[batch.count].out = job->out + done;
            batch.pieces[batch.count].bytes = job->out_bytes - done;
            if (++batch.count == PIECES)
                flush(&batch, &schedule);
        }
    }
    if (batch.count > 0)
        flush(&batch, &schedule);
}

/* The round keys, the batch, and spilled slices. */
const size_t KR_COMMON_NAME(nineties_stack) = KR_LARGER(sizeof(struct schedule) +
                                                            sizeof(struct batch) + 768,
                                                        KR_SHA2_STACK);
