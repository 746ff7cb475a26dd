/* A Keccak hash that is taken in parts equals the whole, which test_hash.c holds to known answers.
 * Up to four hashes advance together, so that their parts meet every lane. */
#include <string.h>

#include "common/keccak/keccak.h"
#include "tests/support/check.h"

enum { HASHES = 4, PARTS = 5, BYTES = 16 * KR_SHAKE128_RATE };

static uint8_t in[HASHES][BYTES], whole[HASHES][BYTES], pieced[HASHES][BYTES];

struct hash {
    struct kr_hash_job parts[PARTS];
    struct kr_sponge sponge;
    size_t out_bytes;
};

/* Two parts absorb, the third ends the input and starts the output, and two more squeeze. */
static void plan(struct hash *hash, size_t index, uint64_t *seed)
{
    const enum kr_hash_function function = test_random(seed) % 2 ? KR_SHAKE128 : KR_SHAKE256;
    const size_t rate = kr_keccak_rate(function);
    size_t taken = 0, given = 0;

    hash->sponge = (struct kr_sponge){{0}};
    for (size_t i = 0; i < PARTS; i++) {
        const size_t blocks = (1 + test_random(seed) % 3) * rate;
        const size_t any = test_random(seed) % 2 ? 32 : blocks - test_random(seed) % 3 * rate / 2;
        const size_t in_bytes = i < 2 ? blocks : i == 2 ? any : 0;
        const size_t out_bytes = i < 2 ? 0 : i < 4 ? blocks : any;
        hash->parts[i] = (struct kr_hash_job){
            .function = function,
            .head = i <= 2 ? in[index] + taken : NULL,
            .head_bytes = (uint16_t)in_bytes,
            .out = pieced[index] + given,
            .out_bytes = (uint16_t)out_bytes,
            .sponge = &hash->sponge,
        };
        taken += in_bytes;
        given += out_bytes;
    }
    const struct kr_hash_job job = {function, .head = in[index], .head_bytes = (uint16_t)taken,
                                    .out = whole[index], .out_bytes = (uint16_t)given};
    KR_COMMON_NAME(keccak)(&job, 1);
    hash->out_bytes = given;
}

int main(void)
{
    uint64_t seed = 1;
    test_fill(&seed, in, sizeof in);

    for (size_t trial = 0; trial < 200; trial++) {
        const size_t count = 1 + trial % HASHES;
        struct hash hashes[HASHES];
        for (size_t i = 0; i < count; i++)
            plan(&hashes[i], i, &seed);
        for (size_t part = 0; part < PARTS; part++) {
            struct kr_hash_job jobs[HASHES];
            for (size_t i = 0; i < count; i++)
                jobs[i] = hashes[i].parts[part];
            KR_COMMON_NAME(keccak)(jobs, count);
        }
        for (size_t i = 0; i < count; i++)
            EXPECT(!memcmp(whole[i], pieced[i], hashes[i].out_bytes),
                   "trial %zu: hash %zu differs in parts", trial, i);
    }
    return 0;
}
