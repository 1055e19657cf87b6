#include "liquid/sources/forces.h"

#include "core/vectors.h"
#include "liquid/sources/force_kernels.h"
#include "liquid/sources/frame_kernels.h"

namespace meniscus {

Forces::Forces(Device& device, const Scene& scene)
    : device_(&device),
      cell_(scene.domain.cell),

      seed_(scramble(scene.time.seed)),
      regions_(device, std::vector<Force>(), cell_) {
  assign(scene);
}

void Forces::assign(const Scene& scene) {
  regions_.assign(scene.forces);
  device_->reserve(terms_, scene.forces.size());
  airDensity_ = 1.204 / scene.liquid.density;
  courses_.clear();
  strongest_ = 0;
  for (const Force& force : scene.forces) {
    Course& course =
        courses_.emplace_back(force.kind, TimeWindow(force), force.eddySize.value_or(8 * cell_) / cell_);
    ForceKeyframe now{
        .position = force.shape.position, .direction = force.direction, .strength = force.strength};
    for (const ForceKeyframe& key :
         force.keyframes.empty() ? std::vector<ForceKeyframe>(1) : force.keyframes) {
      now = {.position = key.position.value_or(*now.position),
             .direction = key.direction.value_or(*now.direction),
             .strength = key.strength.value_or(*now.strength)};
      course.centre.add(key.time, toVector(*now.position) / cell_);
      course.direction.add(key.time, normalize(toVector(*now.direction)));
      course.strength.add(key.time, glm::dvec3(*now.strength));
      course.strongest = std::max(course.strongest, std::abs(*now.strength) / cell_);
    }
    if (force.kind != ForceKind::drag && force.kind != ForceKind::wind)
      strongest_ = std::max(strongest_, course.strongest);
  }
}

bool Forces::changeBetween(double from, double to) const {
  return regions_.changesBetween(from, to) || std::ranges::any_of(courses_, [&](const Course& course) {
           return course.window.overlap(from, to) > 0 &&
                  (course.kind == ForceKind::turbulence ||
                   course.strength.at(from) != course.strength.at(to) ||
                   course.direction.at(from) != course.direction.at(to));
         });
}

ForceTerms Forces::termsOf(const Course& course, double time, double duration) const {
  // Forces act for the time around the step's start; see StepLength.
  const double share = duration > 0 ? course.window.overlap(time, time + duration) / duration : 0;
  const double given = course.strength.at(time).x;
  const double strength = share * given / cell_;
  const glm::dvec3 heading = course.direction.at(time);
  const glm::dvec3 direction = heading / std::max(length(heading), 1e-9);
  ForceTerms terms{.centre = course.centre.at(time), .eddySize = float(course.eddySize)};
  if (course.kind == ForceKind::uniform) terms.uniformPart = strength * direction;
  if (course.kind == ForceKind::vortex) terms.swirl = strength * direction;
  if (course.kind == ForceKind::radial) terms.outward = float(strength);
  if (course.kind == ForceKind::drag) terms.drag = float(share * given);
  if (course.kind == ForceKind::wind) {
    terms.wind = given / cell_ * direction;
    terms.airDensity = float(share * airDensity_);
  }
  if (course.kind == ForceKind::turbulence) {
    terms.turbulence = float(strength);
    terms.turnovers = float(time * std::sqrt(course.strongest / course.eddySize));
    terms.seed = seed_ + uint(&course - courses_.data());
  }
  return terms;
}

void Forces::place(const Solver& solver, double time) {
  regions_.place(time, solver.duration());
  std::vector<ForceTerms> terms(courses_.size());
  std::ranges::transform(courses_, terms.begin(),
                         [&](const Course& course) { return termsOf(course, time, solver.duration()); });
  device_->upload(terms_.from(0), terms);
}

ForceFields Forces::fields(const Solver& solver) const {
  return {.grid = solver.grid(),
          .fraction = solver.fraction(),
          .regions = regions_.view(),
          .terms = terms_,
          .step = solver.stepLength()};
}

void Forces::apply(const Solver& solver, double time) {
  if (courses_.empty()) return;
  place(solver, time);
  const Stage stage(*device_, "forces");
  const RowSet& rows = solver.activeRows();
  device_->run(
      PushFacesArgs{.forces = fields(solver), .rows = rows.rows(), .velocity = solver.transferredVelocity()},
      rows.cellCount());
  solver.shareTransferredVelocity();
  device_->run(PushParticlesArgs{.particles = solver.particles().sorted(), .forces = fields(solver)},
               solver.particles().count());
}

void Forces::apply(const Solver& solver, const RotatingFrame& frame) const {
  if (frame.spin == vec3(0) && frame.angularAcceleration == vec3(0)) return;
  const Stage stage(*device_, "forces");
  const RowSet& rows = solver.activeRows();
  for (int axis = 0; axis < 3; ++axis) {
    device_->run(TurnFacesArgs{.grid = solver.grid(),
                               .rows = rows.rows(),
                               .velocity = solver.transferredVelocity(),
                               .step = solver.stepLength(),
                               .frame = frame,
                               .axis = axis},
                 rows.cellCount());
    solver.shareTransferredVelocity();
  }
  device_->run(
      TurnParticlesArgs{
          .particles = solver.particles().sorted(), .step = solver.stepLength(), .frame = frame},
      solver.particles().count());
}

}  // namespace meniscus
