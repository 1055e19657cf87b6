#include "liquid/viscosity/viscous_coupling.h"

#include "core/record.h"
#include "liquid/viscosity/viscous_body_kernels.h"

namespace meniscus {
namespace {

/// With what a step's drag adds to its inertia, were it a ball that fills its bounds: liquid that stands
/// still `layers` cells away.
FreeBody withDrag(FreeBody body, const Bounds& bounds, double diffusion, double layers) {
  const double radius = length(bounds.high - bounds.low) / std::sqrt(12.0);
  const double drag = diffusion * 6 * pi * radius * (1 + radius / layers);
  body.inertia.linear += glm::dmat3(drag);
  body.inertia.angular += glm::dmat3(drag * radius * radius);
  return body;
}

}  // namespace

ViscousCoupling::ViscousCoupling(Device& device, Colliders& colliders)
    : device_(&device),
      colliders_(&colliders),
      impulses_(device, colliders.count()),
      bodies_(device.allocate<ViscousBody>(colliders.count())),
      changes_(colliders.count(), {vec3(0), vec3(0)}) {}

TiedFaces ViscousCoupling::faces() const {
  return {.cut = colliders_->cut(), .system = system_, .ties = ties_, .bodies = bodies_};
}

void ViscousCoupling::begin(const ViscousSystem& system, Count cells, Floats ties,
                            std::span<const FreeBody> bodies, float diffusion) {
  system_ = system;
  cells_ = cells;
  ties_ = ties;
  diffusion_ = diffusion;
  anyIsFree_ = !bodies.empty();
  if (!anyIsFree_) return;
  // The solve starts from the bodies' last twists. From those that the forces alone would give, a light
  // body's right side would be so large that the tolerance left it any speed.
  std::vector<SolidMotion> motions = colliders_->motions();
  kicks_.resize(motions.size());
  std::vector<ViscousBody> terms(colliders_->count());
  for (const FreeBody& body : bodies) {
    SolidMotion& motion = motions[body.solid];
    kicks_[body.solid] = SpatialVector{motion.velocity, motion.spin} - body.twist;
    setTwist(motion, body.twist);
    const SpatialVector impulse = body.wholeInertia() * kicks_[body.solid];
    terms[body.solid] = {
        .inertia = onDevice(body.wholeInertia()),
        .preconditioner =
            onDevice(withDrag(body, colliders_->shapes().bounds(body.solid), diffusion, 1.5).mobility()),
        .change = changes_[body.solid],
        .residual = {impulse.linear, impulse.angular}};
  }
  colliders_->setMotions(std::move(motions));
  device_->upload(bodies_.from(0), terms);
  impulses_.chooseBodies(*colliders_, bodies, tieReach);
}

void ViscousCoupling::tally(Floats velocity, bool isDirection) const {
  device_->run(TallyViscousForceArgs{.faces = faces(),
                                     .parts = impulses_.parts(),
                                     .velocity = velocity,
                                     .tallies = impulses_.buffers().tallies,
                                     .isDirection = isDirection},
               impulses_.tallyCount());
  impulses_.sum();
}

void ViscousCoupling::runPass(uint pass, Floats products, const LineSearch& search) const {
  if (!anyIsFree_) return;
  device_->run(RunBodyPassArgs{.bodies = bodies_,
                               .impulses = impulses_.buffers().sums,
                               .products = products,
                               .search = search,
                               .count = colliders_->count(),
                               .pass = pass},
               1);
}

void ViscousCoupling::start(Floats flow, Floats products) const {
  if (anyIsFree_) tally(flow, false);
  runPass(startPass, products);
}

void ViscousCoupling::takeGuess(Floats products) const { runPass(guessPass, products); }
void ViscousCoupling::precondition(Floats products) const { runPass(preconditionPass, products); }
void ViscousCoupling::updateDirection(Quotient beta) const { runPass(directionPass, {}, {.alpha = beta}); }

void ViscousCoupling::moveFaces() const {
  if (anyIsFree_) device_->run(MoveTiedFacesArgs{.faces = faces()}, cells_);
}

void ViscousCoupling::applyMatrix(Floats products) const {
  if (anyIsFree_) tally(system_.direction, true);
  runPass(matrixPass, products);
}

void ViscousCoupling::advance(const LineSearch& search, Floats products) const {
  runPass(advancePass, products, search);
}

void ViscousCoupling::finish(Floats flow, std::span<FreeBody> bodies, float kickDuration) {
  if (colliders_->count() == 0) return;
  kickDuration_ = kickDuration;
  if (anyIsFree_) {
    const std::vector<ViscousBody> solved = device_->ranks().fromFirst(device_->download(bodies_));
    std::vector<SolidMotion> motions = colliders_->motions();
    for (FreeBody& body : bodies) {
      const auto [velocity, spin] = changes_[body.solid] = solved[body.solid].change;
      // In the last projection the body then has this twist, and yields to pressure only as it would against
      // drag.
      const SpatialVector before = body.wholeInertia() * kicks_[body.solid];
      if (body.subgrid.layerInertia.linear != glm::dmat3(0))
        body = withDrag(body, colliders_->shapes().bounds(body.solid), diffusion_, farAway);
      body.load =
          body.load + 1 / kickDuration * (body.wholeInertia() * SpatialVector{velocity, spin} - before);
      motions[body.solid].velocity += velocity;
      motions[body.solid].spin += spin;
    }
    colliders_->setMotions(std::move(motions));
  }
  impulses_.chooseAll(*colliders_, tieReach);
  tally(flow, false);
}

std::vector<SpatialVector> ViscousCoupling::wrenches() const {
  std::vector<SpatialVector> wrenches = impulses_.download();
  for (SpatialVector& wrench : wrenches) wrench = 1 / kickDuration_ * wrench;
  return wrenches;
}

void ViscousCoupling::save(Record& record) const {
  record.putVectors("viscous.solid.velocity", changes_, [](const Wrench& change) { return change.force; });
  record.putVectors("viscous.solid.spin", changes_, [](const Wrench& change) { return change.torque; });
}

void ViscousCoupling::restore(const Record& record) {
  std::ranges::fill(changes_, Wrench{vec3(0), vec3(0)});
  if (!record.has(componentName("viscous.solid.velocity", 0))) return;
  std::ranges::transform(record.vectors<vec3>("viscous.solid.velocity", changes_.size()),
                         record.vectors<vec3>("viscous.solid.spin", changes_.size()), changes_.begin(),
                         [](vec3 velocity, vec3 spin) {
                           return Wrench{velocity, spin};
                         });
}

}  // namespace meniscus
