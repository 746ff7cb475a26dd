// macOS's private thread_selfcounts call. It needs no privilege, and includes the kernel's time.
#ifndef KR_SELFCOUNTS_HPP
#define KR_SELFCOUNTS_HPP

#include <cstddef>
#include <cstdint>

namespace kemrank::selfcounts
{

using Call = int(std::uint32_t kind, void *out, std::size_t bytes);
constexpr const char *symbol = "thread_selfcounts";
constexpr std::uint32_t whole_thread = 1;
constexpr std::uint32_t per_core_type = 2; // from macOS 13, fastest type first

struct Counts {
    std::uint64_t instructions, cycles;
};

} // namespace kemrank::selfcounts

#endif
