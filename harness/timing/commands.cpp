#include "harness/timing/commands.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include "common/base.h"
#include "harness/probe/peers.h"
#include "harness/probe/probe.h"
#include "harness/support/text.h"
#include "harness/timing/control.hpp"
#include "harness/timing/profile.h"
#include "harness/timing/sampler.hpp"
#include "harness/timing/watchdog.h"
#include "harness/workloads/workload.h"

namespace kemrank
{
namespace
{

using Memory = std::unique_ptr<void, decltype(&std::free)>;

bool is_kem(const std::string &task)
{
    return task.rfind("kem:", 0) == 0;
}

// Enough keys that a branch predictor cannot learn their rejection sampling. NTRU has none, and
// kernels get few inputs so as to stay in the first-level cache.
unsigned pool_for(const std::string &task)
{
    if (!is_kem(task))
        return 2;
    return task.rfind("kem:ntru", 0) == 0 || task.rfind("kem:sntrup", 0) == 0 ? 4 : 16;
}

bool pick(const std::string &text, const char *what, const char *no, const char *yes)
{
    if (text != no && text != yes)
        kr_refuse("%s must be %s or %s, not '%s'", what, no, yes, text.c_str());
    return text == yes;
}

std::vector<std::string> read_tasks()
{
    std::vector<std::string> tasks;
    while (const char *line = kr_read_line())
        tasks.emplace_back(line);
    return tasks;
}

void print_failure(std::size_t row, const char *reason)
{
    std::printf("{\"failed\":%zu,\"reason\":\"%s\"}\n", row, reason);
}

// Null, with the reason printed, if the task cannot be opened.
Memory open_workload(const std::string &task, std::size_t row, bool shake)
{
    kr_watch_row(row);
    const unsigned pool = pool_for(task);
    const std::size_t bytes = kr_workload_bytes(task.c_str(), pool);
    Memory memory(bytes ? aligned_alloc(KR_ALIGNMENT, bytes) : nullptr, std::free);
    if (memory && kr_workload_open(memory.get(), task.c_str(), pool, shake) == 0)
        return memory;
    print_failure(row, bytes ? "could not make its inputs" : "is no task that this CPU can run");
    return {nullptr, std::free};
}

void print_choice(const Choice &choice, double cost)
{
    std::fputs("{\"refused\":[", stdout);
    const char *separator = "";
    for (const auto &[name, refusal] : choice.refused) {
        std::printf("%s{\"name\":", std::exchange(separator, ","));
        kr_print_string(name.c_str());
        std::printf(",\"code\":\"%s\",\"reason\":", refusal.code.name);
        kr_print_string(refusal.what());
        std::putchar('}');
    }
    if (choice.counter)
        std::printf("],\"counter\":\"%s\",\"unit\":\"%s\",\"read_cost\":%.6g}\n",
                    choice.name.c_str(), choice.counter->unit == Unit::cycles ? "cycles" : "ns",
                    cost);
    else
        std::puts("],\"counter\":null}");
}

// A figure for each row, or in its place the reason why it was discarded.
void print_round(const std::vector<Sample> &samples)
{
    std::fputs("{\"round\":[", stdout);
    const char *separator = "";
    for (const Sample &sample : samples) {
        std::fputs(std::exchange(separator, ","), stdout);
        if (sample.discarded.empty())
            std::printf("%.7g", sample.figure);
        else
            kr_print_string(sample.discarded.c_str());
    }
    std::puts("]}");
}

int time_tasks(const System &system, const Choice &choice, char **arguments)
{
    const bool shake = pick(arguments[0], "COINS", "free", "shake");
    const unsigned rounds = kr_number(arguments[1], "ROUNDS", 1, 1000000);
    const unsigned seed = kr_number(arguments[2], "SEED", 0, std::numeric_limits<unsigned>::max());
    const std::vector<std::string> tasks = read_tasks();
    if (tasks.empty())
        kr_refuse("standard input names no task");

    Sampler sampler(*choice.counter, system, kr_watch_row, seed);
    print_choice(choice, sampler.cost);
    std::vector<Memory> workloads;
    for (std::size_t row = 0; row < tasks.size(); row++) {
        if (tasks[row] == "control") {
            sampler.add(fixed_control());
            continue;
        }
        void *memory = workloads.emplace_back(open_workload(tasks[row], row, shake)).get();
        if (!memory)
            return 1;
        sampler.add({memory, kr_workload_run, kr_workload_next, !is_kem(tasks[row])});
    }
    try {
        for (unsigned round = 0; round < rounds; round++) {
            const std::vector<Sample> samples = sampler.round();
            kr_watch_nothing();
            print_round(samples);
        }
    } catch (const RowError &error) {
        print_failure(error.row, "reported an error");
        return 1;
    }
    return 0;
}

// The median of each part over about 2 ms of calls, as fractions of the three medians' sum.
void print_shares(void *workload, Counter &counter, double cost, const Strayed &strayed)
{
    const auto read = [](void *from) { return static_cast<Counter *>(from)->read(); };
    const kr_stopwatch stopwatch = {read, &counter, cost};
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    std::vector<double> counts[KR_PARTS];
    for (int call = 0; call < 5 || std::chrono::steady_clock::now() < end; call++) {
        double parts[KR_PARTS];
        kr_workload_next(workload);
        strayed();
        const int failed = kr_time_parts(parts, workload, &stopwatch);
        if (counter.take_fault() || failed || strayed())
            continue;
        for (int part = 0; part < KR_PARTS; part++)
            counts[part].push_back(std::max(parts[part], 0.0));
    }
    if (counts[KR_PART_REST].empty())
        return;
    const double hashing = median(counts[KR_PART_HASHING]);
    const double multiplying = median(counts[KR_PART_MULTIPLYING]);
    const double total = hashing + multiplying + median(counts[KR_PART_REST]);
    if (total > 0)
        std::printf(",\"shares\":{\"hashing\":%.17g,\"multiplying\":%.17g}", hashing / total,
                    multiplying / total);
}

// Where the rest of the time goes: the addresses at which a timer found the scheme's own code.
void print_ticks(void *workload)
{
    static kr_ticks ticks;
    kr_take_ticks(&ticks, workload);
    std::printf(",\"ticks\":%zu,\"offsets\":[", ticks.seen);
    for (std::size_t i = 0; i < ticks.count; i++)
        std::printf("%s%jd", i ? "," : "", static_cast<std::intmax_t>(ticks.offsets[i]));
    std::putchar(']');
}

// The fastest expansion of the coins over the fastest call. They take turns for about 1 ms, so
// that the quotient holds even if the machine is slower now than it was in the rounds.
void print_coins(void *workload, Counter &counter, double cost, const Strayed &strayed)
{
    if (kr_workload_expand_coins(workload))
        return;
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    constexpr double never = std::numeric_limits<double>::infinity();
    double coins = never, whole = never;
    for (int call = 0; call < 3 || std::chrono::steady_clock::now() < end; call++) {
        kr_workload_next(workload);
        strayed();
        const std::uint64_t start = counter.read();
        kr_workload_expand_coins(workload);
        const std::uint64_t middle = counter.read();
        const int failed = kr_workload_run(workload);
        const std::uint64_t stop = counter.read();
        if (counter.take_fault() || failed || strayed() || middle <= start || stop <= middle)
            continue;
        coins = std::min(coins, static_cast<double>(middle - start) - cost);
        whole = std::min(whole, static_cast<double>(stop - middle) - cost);
    }
    if (coins > 0 && whole > 0 && whole < never)
        std::printf(",\"coins\":%.7g", coins / whole);
}

int profile_tasks(const System &system, const Choice &choice, char **arguments)
{
    const bool shake = pick(arguments[0], "COINS", "free", "shake");
    const bool shares = pick(arguments[1], "PARTS", "stack", "shares");
    const std::vector<std::string> tasks = read_tasks();
    const double cost = read_cost(*choice.counter);
    print_choice(choice, cost);
    for (std::size_t row = 0; row < tasks.size(); row++) {
        kr_watch_nothing();
        const bool is_product = tasks[row].rfind("multiplier:", 0) == 0;
        if (!(is_product || is_kem(tasks[row])) || tasks[row].find("/peer-") != std::string::npos)
            kr_refuse("only our KEMs and products have a profile, not '%s'", tasks[row].c_str());
        const Memory workload = open_workload(tasks[row], row, shake);
        if (!workload)
            return 1;
        std::printf("{\"profiled\":%zu,\"stack_bytes\":%zu", row, kr_stack_bytes(workload.get()));
        if (shares && !is_product) {
            const Strayed strayed = watch_placement(system);
            print_shares(workload.get(), *choice.counter, cost, strayed);
            print_coins(workload.get(), *choice.counter, cost, strayed);
            print_ticks(workload.get());
        }
        std::puts("}");
    }
    kr_watch_nothing();
    return 0;
}

int print_counter(const System & /*system*/, const Choice &choice, char ** /*arguments*/)
{
    print_choice(choice, read_cost(*choice.counter));
    return 0;
}

constexpr struct {
    const char *name;
    int arguments; // after COUNTER
    int (*run)(const System &system, const Choice &choice, char **arguments);
} commands[] = {
    {"counter", 0, print_counter}, {"time", 3, time_tasks}, {"profile", 2, profile_tasks}};

int dispatch(int argc, char **argv, System (*settle)())
{
    int taken = kr_probe_hide_features(argc - 1, argv + 1);
    taken += kr_peers_admit(argc - 1 - taken, argv + 1 + taken);
    argv[taken] = argv[0];
    argv += taken;
    argc -= taken;
    if (argc == 3 && std::string(argv[1]) == "describe")
        return kr_peers_describe(argv[2]);
    for (const auto &command : commands) {
        if (argc != command.arguments + 3 || std::string(argv[1]) != command.name)
            continue;
        const System system = settle();
        const Choice choice = choose_counter(system, argv[2]);
        if (choice.counter)
            return command.run(system, choice, argv + 3);
        print_choice(choice, 0);
        return KR_EXIT_USAGE;
    }
    return kr_probe_main(argc, argv,
                         " | counter COUNTER | time COUNTER COINS ROUNDS SEED"
                         " | profile COUNTER COINS PARTS | describe ID");
}

} // namespace

int run_command(int argc, char **argv, System (*settle)())
{
    kr_print_whole_lines();
    try {
        const int status = dispatch(argc, argv, settle);
        kr_watch_nothing();
        return status;
    } catch (const std::exception &error) {
        kr_watch_nothing();
        kr_refuse("%s", error.what());
    }
}

} // namespace kemrank
