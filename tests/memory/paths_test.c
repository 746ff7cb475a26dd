/* Code that is chosen at run time gives the same bytes on every path that this CPU can take. The
 * known answers check path 0, and so all of them.
 *
 * Usage: test-memory-paths [EXCHANGES [PATTERN...]] */
#include "common/cpu.h"
#include "tests/memory/exchange.h"
#include "tests/memory/planted.h"

static unsigned long exchanges;

/* Each subset of the optional features is hidden once, and nothing else ever is. Returns how many
 * paths there are. */
static unsigned check_paths(void)
{
    const unsigned all = kr_cpu_features(), optional = all & KR_CPU_OPTIONAL;
    unsigned path = 0;
    for (unsigned hidden = 0; kr_cpu_choose_path(path); path++) {
        EXPECT(kr_cpu_features() == (all ^ hidden), "path %u has the wrong features", path);
        hidden = (hidden - optional) & optional; /* the next subset */
    }
    EXPECT(path == 1U << __builtin_popcount(optional), "there are %u paths", path);
    EXPECT(kr_cpu_features() == all, "features stay hidden after the last path");
    return path;
}

static void check(const kemrank_kem *kem)
{
    static struct exchange usual, other;
    for (unsigned long seed = 0; seed < exchanges; seed++) {
        complete(&usual, kem, seed);
        for (unsigned path = 1; kr_cpu_choose_path(path); path++) {
            complete(&other, kem, seed);
            EXPECT(memcmp(&usual, &other, sizeof usual) == 0, "%s gives other bytes on path %u",
                   kem->id, path);
        }
    }
}

static kr_hash_runner *sound_hash;
static unsigned all_features;

/* Wrong on the lesser paths, but in the same way for both parties. */
static void faulty_hash(const struct kr_hash_job *jobs, size_t count)
{
    sound_hash(jobs, count);
    if (kr_cpu_features() != all_features && jobs[count - 1].out_bytes > KR_SHARED_SECRET_BYTES)
        jobs[count - 1].out[0] ^= 1;
}

int main(int argc, char **argv)
{
    exchanges = choose(argc, argv, 1);
    if (check_paths() == 1)
        return 0;

    kemrank_kem faulty = *next_chosen(NULL);
    sound_hash = faulty.hash;
    all_features = kr_cpu_features();
    faulty.hash = faulty_hash;
    if (faulty.scheme->rank > 1) /* NTRU hashes nothing but its shared secret */
        expect_caught(check, &faulty, "other bytes on path 1");

    FOR_EACH_CHOSEN (kem)
        if (kem->cpu_features)
            check(kem);
    return 0;
}
