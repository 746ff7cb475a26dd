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

Sampler::Sampler(Counter &counter, Strayed strayed, std::function<void(std::size_t)> entering,
                 unsigned seed)
    : cost(read_cost(counter)), counter(counter), strayed(std::move(strayed)),
      entering(std::move(entering)), generator(seed)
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

void Sampler::visit(benchmark::State &state, std::size_t index)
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
    while (state.KeepRunning()) {
        row.next(row.memory);
        const std::uint64_t before = counter.read();
        failed |= run_batch(row, plan.batch);
        const std::uint64_t after = counter.read();
        stuck |= after <= before;
        spans.push_back(static_cast<double>(after - before));
    }

    const double figure = (median(spans) - cost) / plan.batch;
    state.counters["median"] = figure;
    if (failed)
        failed_row = index;
    else if (const char *fault = counter.take_fault())
        state.SetLabel(fault);
    else if (stuck)
        state.SetLabel("the counter stood still or went back");
    else if (const char *how = strayed())
        state.SetLabel(how);
    else if (figure <= 0)
        state.SetLabel("it is shorter than a read of the counter");
}

std::vector<Sample> Sampler::round()
{
    // Google Benchmark's own interleaving shuffles all repetitions at once, which would not keep a
    // round together. So each round registers its rows anew, in its own order.
    std::vector<std::size_t> order(plans.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), generator);
#ifndef __clang_analyzer__ // It takes what the registry owns for a leak.
    for (const std::size_t index : order) {
        const auto body = [this, index](benchmark::State &state) { visit(state, index); };
        benchmark::RegisterBenchmark(std::to_string(index).c_str(), body)
            ->Iterations(plans[index].spans)
            ->Repetitions(1);
    }
#endif
    Collector collector(plans.size());
    benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
    if (failed_row)
        throw RowError(*failed_row);
    return std::move(collector.samples);
}

} // namespace kemrank
