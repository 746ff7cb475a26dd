#include "harness/counters/selfcounts.hpp"

#include <cerrno>
#include <cstring>

#include "harness/counters/counter.hpp"

namespace kemrank
{
namespace
{

class Selfcounts final : public Counter
{
  public:
    explicit Selfcounts(selfcounts::Call *call) : Counter(Unit::cycles), call(call) {}

    std::uint64_t read() override
    {
        selfcounts::Counts counts{};
        if (call(selfcounts::whole_thread, &counts, sizeof counts) != 0)
            return fail("thread_selfcounts failed");
        return counts.cycles;
    }

  private:
    selfcounts::Call *call;
};

} // namespace

std::unique_ptr<Counter> open_selfcounts(const System &system)
{
    selfcounts::Call *call = nullptr;
    if (!system.bind(call, nullptr, selfcounts::symbol))
        throw Refusal(code::absent, "this macOS has no thread_selfcounts");
    selfcounts::Counts counts{};
    if (call(selfcounts::whole_thread, &counts, sizeof counts) != 0)
        throw Refusal(code::failed, std::string("thread_selfcounts: ") + std::strerror(errno));
    return std::make_unique<Selfcounts>(call);
}

} // namespace kemrank
