// What this machine can do at most, on one thread and on all: the limits that docs/performance.md compares
// with.
#define MENISCUS_SIMD
#define HWY_TARGET_INCLUDE "machine_limits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernel/lanes.h"

BEGIN_LANE_KERNELS

/// Returns how many floating-point operations it made.
double multiplyAndAdd(float* sink) {
  constexpr int chains = 12;  // Enough to hide their latency, and few enough for the registers.
  constexpr int rounds = 20'000'000;
  const FloatN factor = load(sink);
  FloatN values[chains];
  for (int chain = 0; chain < chains; ++chain) values[chain] = float(chain);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (FloatN& value : values) value = value * factor + factor;
  }
  for (const FloatN value : values) store(sink, load(sink) + value);
  return 2.0 * laneCount * chains * rounds;
}

END_LANE_KERNELS

#if HWY_ONCE
#include <fmt/core.h>

#include <algorithm>
#include <barrier>
#include <numeric>
#include <thread>
#include <vector>

#include "core/stopwatch.h"

namespace meniscus {

HWY_EXPORT(multiplyAndAdd);

namespace {

/// The best of five, in billions a second. `work` returns how much it did with its thread's share of the
/// floats.
template <class Work>
double bestRate(uint threads, std::size_t floats, const Work& work) {
  std::vector<double> rates(threads);
  std::barrier start(threads);
  std::vector<std::jthread> team;
  team.reserve(threads);
  for (double& rate : rates) {
    team.emplace_back([&] {
      std::vector<float> values(floats / threads, 0.5f);
      for (int round = 0; round < 5; ++round) {
        start.arrive_and_wait();
        const Stopwatch stopwatch;
        const double done = work(values);
        rate = std::max(rate, done / stopwatch.seconds() / 1e9);
      }
    });
  }
  team.clear();
  return std::reduce(rates.begin(), rates.end());
}

/// Reads one half and writes the other, and returns the bytes of both.
double stream(std::vector<float>& values) {
  const std::size_t half = values.size() / 2;
  const std::size_t passes = (std::size_t{1} << 27) / half + 1;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    const float* source = values.data() + pass % 2 * half;
    std::transform(source, source + half, values.data() + (1 - pass % 2) * half,
                   [](float value) { return value + 1; });
  }
  return 2.0 * sizeof(float) * double(half * passes);
}

void printLimits(uint threads) {
  const double arithmetic = bestRate(threads, 8 * threads, [](std::vector<float>& values) {
    return HWY_DYNAMIC_DISPATCH(multiplyAndAdd)(values.data());
  });
  fmt::print("{} thread(s): {:.0f} GFLOP/s", threads, arithmetic);
  for (const std::size_t mebibytes : {1, 16, 1024})
    fmt::print("; {:.0f} GB/s over {} MiB", bestRate(threads, mebibytes << 18, stream), mebibytes);
  fmt::print("\n");
}

}  // namespace
}  // namespace meniscus

int main() {  // NOLINT(bugprone-exception-escape): a benchmark may end that way
  meniscus::printLimits(1);
  meniscus::printLimits(std::thread::hardware_concurrency());
}
#endif
