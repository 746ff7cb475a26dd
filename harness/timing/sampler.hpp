// Times rows in interleaved rounds, on Google Benchmark. docs/measuring.md gives the method.
#ifndef KR_SAMPLER_HPP
#define KR_SAMPLER_HPP

#include <optional>
#include <random>

#include "harness/counters/counter.hpp"
#include "harness/timing/placement.hpp"

namespace kemrank
{

// Something to time. The functions are as in workload.h.
struct Row {
    void *memory;
    int (*run)(void *memory);
    void (*next)(void *memory);
    bool may_batch; // whether a short call may be timed several at a time, on one input
};

// A row's median call in one round, net of the read cost; or why there is none.
struct Sample {
    double figure = 0;
    std::string discarded;
};

// Thrown when a row's call reports an error, which no valid input should cause.
struct RowError : std::exception {
    explicit RowError(std::size_t row) : row(row) {}
    std::size_t row;
};

double median(std::vector<double> values);

// What a pair of reads counts with nothing between them.
double read_cost(Counter &counter);

class Sampler
{
  public:
    // `entering` hears of each row before it runs.
    Sampler(Counter &counter, const System &system, std::function<void(std::size_t row)> entering,
            unsigned seed);

    // Runs the row briefly, to see how many calls a round should give it.
    void add(const Row &row);

    // Times every row once, in a new order. The samples are in the order of `add`.
    std::vector<Sample> round();

    const double cost;

  private:
    struct Plan {
        Row row;
        unsigned batch;    // calls between two reads
        unsigned spans;    // pairs of reads in a round
        unsigned warm_ups; // untimed spans before them
    };

    // `another` says whether to time another span.
    Sample visit(std::size_t index, const std::function<bool()> &another);
    std::vector<Sample> visit_on_benchmark(const std::vector<std::size_t> &order);
    std::vector<Sample> visit_directly(const std::vector<std::size_t> &order);

    Counter &counter;
    Strayed strayed;
    bool directly;
    std::function<void(std::size_t row)> entering;
    std::mt19937 generator;
    std::vector<Plan> plans;
    std::optional<std::size_t> failed_row;
};

} // namespace kemrank

#endif
