// Counters of cycles or time, and the choice among them. Each has a file in counters/.
#ifndef KR_COUNTER_HPP
#define KR_COUNTER_HPP

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness/counters/refusal.hpp"
#include "harness/support/system.hpp"

namespace kemrank
{

enum class Unit : std::uint8_t { cycles, ns };

class Counter
{
  public:
    explicit Counter(Unit unit) : unit(unit) {}
    Counter(const Counter &) = delete;
    Counter &operator=(const Counter &) = delete;
    virtual ~Counter() = default;

    virtual std::uint64_t read() = 0;

    // Why the reads since the last call cannot be trusted. Null if they can.
    const char *take_fault() { return std::exchange(fault, nullptr); }

    // What it means if this counter's reads fail.
    virtual Code fault_code() const { return code::failed; }

    Unit unit; // settled by the time that the counter is open

  protected:
    std::uint64_t fail(const char *reason)
    {
        fault = reason;
        return 0;
    }

  private:
    const char *fault = nullptr;
};

// Each of these throws a Refusal if it cannot give a counter.
std::unique_ptr<Counter> open_papi(const System &system);
std::unique_ptr<Counter> open_perf(const System &system);
std::unique_ptr<Counter> open_kperf(const System &system);
std::unique_ptr<Counter> open_selfcounts(const System &system);
std::unique_ptr<Counter> open_clock(const System &system);

// Throws a Refusal unless the counter advances, and as fast as cycles do if it claims them.
void prove(Counter &counter);

struct Choice {
    std::string name;
    std::unique_ptr<Counter> counter;                     // null if all were refused
    std::vector<std::pair<std::string, Refusal>> refused; // with each counter's name
};

// With "auto", the first of this system's counters that works. Otherwise the named one, or none.
Choice choose_counter(const System &system, const std::string &wanted);

} // namespace kemrank

#endif
