#include "sim/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/record.h"

namespace meniscus {
namespace {

std::string warningName(std::size_t number) { return fmt::format("warning.{}", number); }

}  // namespace

void Diagnostics::noteStep(const Simulation& simulation, SolveResult pressure, bool wasFull) {
  const Solver& solver = simulation.solver;
  ++steps_;
  pressureIterations_ += pressure.iterations;
  worstResidual_ = std::max<double>(worstResidual_.value_or(0), pressure.relativeResidual);
  warnIfUnconverged("pressure", pressure, solver.settings().pressureTolerance, simulation.time,
                    "raise liquid.pressure_tolerance, or shorten time.step");
  warnIfUnconverged("viscosity", solver.projection().viscousResult(), Viscosity::tolerance, simulation.time,
                    "shorten time.step");
  for (std::size_t i = 0; i < simulation.sources.emitters().size(); ++i) {
    if (!simulation.sources.emitters()[i].isShut()) continue;
    const std::string opening = fmt::format("emitter[{}] stopped", i);
    if (warningThatOpens(opening) == warnings_.end())
      warnings_.push_back(fmt::format(
          "{} at {:.4g} s, because its room is full; give the liquid a way out, or stop the emitter sooner",
          opening, simulation.time));
  }
  if (wasFull || !simulation.sources.hasFilledUp()) return;
  warnings_.push_back(
      fmt::format("the emitters closed at {:.4g} s, with all {} particles in use; raise liquid.max_particles",
                  simulation.time, solver.settings().mostParticles));
}

std::vector<std::string>::iterator Diagnostics::warningThatOpens(const std::string& opening) {
  return std::ranges::find_if(warnings_, [&](const std::string& text) { return text.starts_with(opening); });
}

void Diagnostics::warnIfUnconverged(const char* solve, SolveResult result, float tolerance, double time,
                                    const char* mend) {
  // The solve compares squares, which round otherwise.
  if (result.relativeResidual <= 1.001f * tolerance) return;
  const std::string opening = fmt::format("{} first failed to converge", solve);
  if (warningThatOpens(opening) != warnings_.end()) return;
  warnings_.push_back(fmt::format("{} at {:.4g} s, with a residual of {:.2g}; {}", opening, time,
                                  result.relativeResidual, mend));
}

void Diagnostics::noteLostWhitewater(std::uint64_t births) {
  const std::string opening = "the whitewater pool is full";
  const auto earlier = warningThatOpens(opening);
  (earlier == warnings_.end() ? warnings_.emplace_back() : *earlier) = fmt::format(
      "{}, and {} births were lost; raise whitewater.capacity, or lower whitewater.amount", opening, births);
}

void Diagnostics::noteDeviceChoice(const std::string& warning) {
  deviceWarning_ = warning;
  if (!warning.empty() && std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

void Diagnostics::save(Record& record) const {
  record.putValue("steps", steps_);
  record.putValue("pressure_iterations", pressureIterations_);
  if (worstResidual_) record.putValue("worst_residual", *worstResidual_);
  for (std::size_t i = 0; i < warnings_.size(); ++i) record.putText(warningName(i), warnings_[i]);
}

void Diagnostics::restore(const Record& record) {
  steps_ = record.value<std::uint64_t>("steps");
  pressureIterations_ = record.value<std::uint64_t>("pressure_iterations");
  worstResidual_.reset();
  if (record.has("worst_residual")) worstResidual_ = record.value<double>("worst_residual");
  warnings_.clear();
  while (record.has(warningName(warnings_.size())))
    warnings_.push_back(record.text(warningName(warnings_.size())));
  noteDeviceChoice(deviceWarning_);
}

}  // namespace meniscus
