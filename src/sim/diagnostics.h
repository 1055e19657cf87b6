#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/simulation.h"

namespace meniscus {

/// How a world's steps have gone: their totals, and what the user should be warned of.
class Diagnostics {
 public:
  explicit Diagnostics(std::vector<std::string> warnings) : warnings_(std::move(warnings)) {}

  /// After each step. `wasFull` is whether the emitters had run out of room before it.
  void noteStep(const Simulation& simulation, SolveResult pressure, bool wasFull);
  void noteLostWhitewater(std::uint64_t births);
  /// Why a GPU was passed over. It stays among the warnings when a state is restored.
  void noteDeviceChoice(const std::string& warning);

  std::uint64_t steps() const { return steps_; }
  std::uint64_t pressureIterations() const { return pressureIterations_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Since the last call.
  std::optional<double> takeWorstResidual() { return std::exchange(worstResidual_, std::nullopt); }

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  std::vector<std::string>::iterator warningThatOpens(const std::string& opening);
  void warnIfUnconverged(const char* solve, SolveResult result, float tolerance, double time,
                         const char* mend);

  std::uint64_t steps_ = 0;
  std::uint64_t pressureIterations_ = 0;
  std::optional<double> worstResidual_;
  std::vector<std::string> warnings_;
  std::string deviceWarning_;
};

}  // namespace meniscus
