#pragma once

#include "geometry/rotating_frame.h"
#include "liquid/solver.h"

namespace meniscus {

struct ForceTerms;

class Forces {
 public:
  /// `regions` are the forces' shapes.
  Forces(Device& device, const std::vector<Force>& forces, const Shapes& regions, double cell);

  /// Before the solver projects.
  void apply(const Solver& solver) const;
  /// The inertial forces of a tank that turns.
  void apply(const Solver& solver, const RotatingFrame& frame) const;
  /// In cells a second squared.
  double strongest() const { return strongest_; }

 private:
  Device* device_;
  Shapes regions_;
  Buffer<ForceTerms> terms_;
  double strongest_ = 0;
};

}  // namespace meniscus
