#include "harness/counters/counter.hpp"

namespace kemrank
{
namespace
{

struct Source {
    const char *name;
    std::unique_ptr<Counter> (*open)(const System &);
    bool on_macos, elsewhere;
};

// Best first.
constexpr Source sources[] = {
    {"papi", open_papi, false, true},   {"perf", open_perf, false, true},
    {"kperf", open_kperf, true, false}, {"selfcounts", open_selfcounts, true, false},
    {"clock", open_clock, true, true},
};

// Each step needs the last one's product, so no processor takes under a cycle for it.
void spin(std::uint64_t steps)
{
    std::uint64_t value = 3;
    while (steps--) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
}

} // namespace

void prove(Counter &counter)
{
    constexpr std::uint64_t steps = 100000;
    constexpr int wanted = 3, attempts = 6; // Another user of the counters may spoil a few.
    const char *problem = "";
    Code kind = code::failed;
    for (int attempt = 0, good = 0; attempt < attempts; attempt++) {
        const std::uint64_t before = counter.read();
        spin(steps);
        const std::uint64_t after = counter.read();
        if (const char *fault = counter.take_fault()) {
            problem = fault;
            kind = counter.fault_code();
        } else if (after <= before) {
            problem = "it opens, but does not advance";
            kind = code::stuck;
        } else if (counter.unit == Unit::cycles && after - before < steps) {
            problem = "it advances too slowly to be counting cycles";
            kind = code::not_cycles;
        } else if (++good == wanted) {
            return;
        }
    }
    throw Refusal(kind, problem);
}

Choice choose_counter(const System &system, const std::string &wanted)
{
    Choice choice;
    for (const Source &source : sources) {
        const bool belongs = system.macos ? source.on_macos : source.elsewhere;
        if (wanted == "auto" ? !belongs : wanted != source.name)
            continue;
        try {
            if (!belongs)
                throw Refusal(code::other_system,
                              source.on_macos ? "it exists only on macOS" : "it needs Linux");
            auto counter = source.open(system);
            if (wanted == "auto" && counter->unit == Unit::ns && source.open != open_clock)
                throw Refusal(code::not_cycles,
                              "its event is a clock, which counts time and not cycles");
            prove(*counter);
            choice.name = source.name;
            choice.counter = std::move(counter);
            return choice;
        } catch (const Refusal &refusal) {
            choice.refused.emplace_back(source.name, refusal);
        }
    }
    if (choice.refused.empty())
        choice.refused.emplace_back(wanted,
                                    Refusal(code::unknown_name, "there is no such counter"));
    return choice;
}

} // namespace kemrank
