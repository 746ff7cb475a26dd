#include "harness/timing/control.hpp"

#include <array>

namespace kemrank
{
namespace
{

using Table = std::array<std::uint64_t, 1024>;

// Independent chains of loads, products, rotations and stores. Like a KEM, and unlike one long
// chain, it slows down when another thread shares the core. Changing it breaks comparisons with
// earlier results.
int stir(void *memory)
{
    Table &table = *static_cast<Table *>(memory);
    std::uint64_t chains[] = {1, 2, 3, 4};
    for (int pass = 0; pass < 16; pass++) {
        for (auto word = table.begin(); word != table.end();) {
            for (std::uint64_t &chain : chains) {
                chain = (chain << 23 | chain >> 41) + *word * 0x9e3779b97f4a7c15U;
                __asm__ volatile("" : "+r"(chain)); // Keeps it scalar under any flags.
                *word++ = chain;
            }
        }
    }
    return 0;
}

} // namespace

Row fixed_control()
{
    static Table table;
    return {&table, stir, [](void * /*memory*/) {}, false};
}

} // namespace kemrank
