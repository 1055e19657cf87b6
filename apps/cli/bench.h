// The benchmark: the built-in dam, timed by the world's own clocks.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/world.h"

namespace meniscus::cli {

/// How many times finer than the dam's own cell and step each size is.
inline const std::map<std::string, int> benchRefinements{{"100k", 1}, {"800k", 2}, {"6.4M", 4}};

struct BenchOptions {
  std::vector<std::string> sizes{"100k"};
  int frames = 3;    ///< Pictures to time; 0 leaves out the surface and render rows.
  bool all = false;  ///< Also one thread, a wide domain, a whole frame and the pool in real time.
  std::vector<std::string> overrides;
  DeviceOptions device;
};

/// What does not apply to a row is empty.
struct BenchRow {
  std::string name;
  std::uint64_t particles = 0;
  double seconds = 0;
  std::optional<std::uint64_t> steps;
  std::optional<double> setupSeconds;  ///< Not part of `seconds`.
  std::optional<double> secondsPerSimulatedSecond;
  std::optional<double> nanosecondsPerParticleStep;
  std::optional<double> pressureIterationsPerStep;
  std::optional<double> secondsPerFrame;
  std::optional<double> slowSecondsPerFrame;  ///< The 95th percentile.
  std::optional<double> residentBytes;        ///< That the world added to the process, on the CPU.
  std::string stateHash;
  std::vector<StageTime> stages;
};

struct BenchResults {
  DeviceInfo host;
  DeviceInfo device;
  std::vector<std::string> overrides;
  std::vector<BenchRow> rows;
};

BenchResults measureBench(const BenchOptions& options);
void printBenchTable(const BenchResults& results);
void printBenchJson(const BenchResults& results);

}  // namespace meniscus::cli
