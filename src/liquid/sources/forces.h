#pragma once

#include "geometry/rotating_frame.h"
#include "liquid/solver.h"
#include "liquid/sources/regions.h"

namespace meniscus {

struct ForceFields;
struct ForceTerms;

class Forces {
 public:
  Forces(Device& device, const Scene& scene);

  /// As ShapeSet's.
  void assign(const Scene& scene);
  /// Whether any is unsteady in that span.
  bool changeBetween(double from, double to) const;

  /// For the step that the solver has begun.
  void place(const Solver& solver, double time);
  ForceFields fields(const Solver& solver) const;

  /// Places them too, before the solver projects.
  void apply(const Solver& solver, double time);
  /// The inertial forces of a tank that turns.
  void apply(const Solver& solver, const RotatingFrame& frame) const;
  /// In cells a second squared.
  double strongest() const { return strongest_; }

 private:
  struct Course {
    ForceKind kind;
    TimeWindow window;
    double eddySize;
    Curve centre;
    Curve direction;
    Curve strength;
    double strongest = 0;
  };

  ForceTerms termsOf(const Course& course, double time, double duration) const;

  Device* device_;
  double cell_;
  double airDensity_ = 0;  ///< Over the liquid's.
  uint seed_;
  Regions regions_;
  std::vector<Course> courses_;
  Buffer<ForceTerms> terms_;
  double strongest_ = 0;
};

}  // namespace meniscus
