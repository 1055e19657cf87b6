// Prints the System Map's figures as Markdown tables.
#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "base/stopwatch.h"
#include "pipes/random_network.h"
#include "pipes/step.h"

namespace meniscus {
namespace {

using pipes::Lane;

/// The median of several batches, with gravity re-aimed before every step.
double secondsPerStep(std::size_t pipeCount, Lane lane) {
  pipes::Random random(1);
  const std::vector<Tank> tanks(std::max<std::size_t>(7, pipeCount * 2 / 3));
  pipes::Network network(tanks, test::randomPipes(random, tanks.size(), pipeCount), {});
  network.charge(1, 0.5);

  const std::size_t steps = std::max<std::size_t>(4, 100'000 / pipeCount);
  double angle = 0;
  std::array<double, 31> batches{};
  for (double& seconds : batches) {
    const Stopwatch watch;
    for (std::size_t index = 0; index < steps; ++index) {
      angle += 0.02;
      network.aimGravity({std::sin(angle), -std::cos(angle), 0.3});
      pipes::step(network, 1.0 / 60, lane);
    }
    seconds = watch.seconds() / double(steps);
  }
  std::sort(batches.begin(), batches.end());
  return batches[batches.size() / 2];
}

void printSolverTable() {
  fmt::print("| Pipes | µs a step | ns a cell-step | Plain loop, ns | Ratio | {} threads, ns |\n",
             tbb::info::default_concurrency());
  fmt::print("|---|---|---|---|---|---|\n");
  for (const std::size_t count : {8, 300, 1000, 2700, 10'000, 100'000}) {
    const double toNanosPerCell = 1e9 / double(count * PipeSettings{}.cellsPerPipe);
    const double simd = secondsPerStep(count, Lane::simd);
    const double plain = secondsPerStep(count, Lane::plain);
    const double threaded = secondsPerStep(count, Lane::threaded);
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.1f}× | {:.2f} |\n", count, simd * 1e6,
               simd * toNanosPerCell, plain * toNanosPerCell, plain / simd, threaded * toNanosPerCell);
  }
}

}  // namespace
}  // namespace meniscus

int main() { meniscus::printSolverTable(); }
