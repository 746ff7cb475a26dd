#include "harness/timing/sampler.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <numeric>

namespace kemrank
{
namespace
{

constexpr double round_seconds = 1e-3; // of each row
constexpr double span_seconds = 20e-6; // of a batch: long beside a read and a timer's step
constexpr double cold_seconds = 5e-3;  // of a call so long that filling the caches does not show
constexpr unsigned max_batch = 1U << 16;
constexpr unsigned max_spans = 1000;

int run_batch(const Row &row, unsigned calls)
{
    int failed = 0;
    while (calls--)
        failed |= row.run(row.memory);
    return failed;
}

// The shortest of three batches, or just one if it fills a round.
double seconds_for(const Row &row, unsigned calls)
{
    double best = 0;
    for (int attempt = 0; attempt < 3 && best < 2 * round_seconds; attempt++) {
        const auto start = std::chrono::steady_clock::now();
        run_batch(row, calls);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        best = attempt ? std::min(best, took.count()) : took.count();
    }
    return best;
}

// Where a Mac does not tell its frequency, Google Benchmark warns and spins for a second to guess
// it, in every process. No option prevents that, and our figures have no use for the guess.
bool benchmark_would_stall(const System &system)
{
    std::uint64_t hertz = 0;
    return system.macos && !system.read_sysctl("hw.cpufrequency", hertz);
}

// Takes each row's sample from Google Benchmark. A benchmark's name is its row's number.
class Collector final : public benchmark::BenchmarkReporter
{
  public:
    explicit Collector(std::size_t rows) : samples(rows, {0, "Google Benchmark did not run it"}) {}

    bool ReportContext(const Context & /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs)
            if (const auto found = run.counters.find("median"); found != run.counters.end())
                samples.at(std::stoul(run.run_name.function_name)) = {found->second.value,
                                                                      run.report_label};
    }

    std::vector<Sample> samples;
};

} // namespace

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

double read_cost(Counter &counter)
{
    std::vector<double> costs;
    for (int pair = 0; pair < 1024; pair++) {
        const std::uint64_t before = counter.read(), after = counter.read();
        if (!counter.take_fault() && after >= before)
            costs.push_back(static_cast<double>(after - before));
    }
    if (costs.empty())
        throw std::runtime_error("the counter has stopped working");
    // The mean of the middle half, since a coarse timer's median would be zero or one whole step.
    std::sort(costs.begin(), costs.end());
    const auto quarter = static_cast<std::ptrdiff_t>(costs.size() / 4);
    const auto first = costs.begin() + quarter, last = costs.end() - quarter;
    return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

Sampler::Sampler(Counter &counter, const System &system, std::function<void(std::size_t)> entering,
                 unsigned seed)
    : cost(read_cost(counter)), counter(counter), strayed(watch_placement(system)),
      directly(benchmark_would_stall(system)), entering(std::move(entering)), generator(seed)
{
    static char program[] = "kemrank-harness";
    char *no_flags[] = {program, nullptr};
    int count = 1;
    benchmark::Initialize(&count, no_flags);
}

void Sampler::add(const Row &row)
{
    entering(plans.size());
    unsigned batch = 1;
    double seconds = seconds_for(row, batch);
    while (row.may_batch && seconds < span_seconds && batch < max_batch)
        seconds = seconds_for(row, batch *= 2);
    const double fit = round_seconds / std::max(seconds, round_seconds / max_spans);
    const unsigned spans = std::max(static_cast<unsigned>(fit), 1U);
    plans.push_back(
        {row, batch, spans, seconds < cold_seconds ? std::min((spans + 3) / 4, 3U) : 0});
}

Sample Sampler::visit(std::size_t index, const std::function<bool()> &another)
{
    entering(index);
    const Plan &plan = plans[index];
    const Row &row = plan.row;
    std::vector<double> spans;
    spans.reserve(plan.spans);
    int failed = 0;
    bool stuck = false;

    for (unsigned i = 0; i < plan.warm_ups; i++) {
        row.next(row.memory);
        failed |= run_batch(row, plan.batch);
    }
    counter.read(); // A fault that arose before this visit is not this row's.
    counter.take_fault();
    strayed();
    while (another()) {
        row.next(row.memory);
        const std::uint64_t before = counter.read();
        failed |= run_batch(row, plan.batch);
        const std::uint64_t after = counter.read();
        stuck |= after <= before;
        spans.push_back(static_cast<double>(after - before));
    }

    Sample sample = {(median(spans) - cost) / plan.batch, ""};
    if (failed)
        failed_row = index;
    else if (const char *fault = counter.take_fault())
        sample.discarded = fault;
    else if (stuck)
        sample.discarded = "the counter stood still or went back";
    else if (const char *how = strayed())
        sample.discarded = how;
    else if (sample.figure <= 0)
        sample.discarded = "it is shorter than a read of the counter";
    return sample;
}

// Google Benchmark's own interleaving shuffles all repetitions at once, which would not keep a
// round together. So each round registers its rows anew, in its own order.
std::vector<Sample> Sampler::visit_on_benchmark(const std::vector<std::size_t> &order)
{
#ifndef __clang_analyzer__ // It takes what the registry owns for a leak.
    for (const std::size_t index : order) {
        const auto body = [this, index](benchmark::State &state) {
            const Sample sample = visit(index, [&state] { return state.KeepRunning(); });
            state.counters["median"] = sample.figure;
            state.SetLabel(sample.discarded);
        };
        benchmark::RegisterBenchmark(std::to_string(index).c_str(), body)
            ->Iterations(plans[index].spans)
            ->Repetitions(1);
    }
#endif
    Collector collector(order.size());
    benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
    return std::move(collector.samples);
}

std::vector<Sample> Sampler::visit_directly(const std::vector<std::size_t> &order)
{
    std::vector<Sample> samples(order.size());
    for (const std::size_t index : order) {
        unsigned done = 0;
        samples[index] = visit(index, [&] { return done++ < plans[index].spans; });
    }
    return samples;
}

std::vector<Sample> Sampler::round()
{
    std::vector<std::size_t> order(plans.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), generator);
    std::vector<Sample> samples = directly ? visit_directly(order) : visit_on_benchmark(order);
    if (failed_row)
        throw RowError(*failed_row);
    return samples;
}

} // namespace kemrank
