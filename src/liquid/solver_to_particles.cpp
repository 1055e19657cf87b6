// The Solver's way from the projected grid to the moved particles.
#include "liquid/boundary/collision_kernels.h"
#include "liquid/boundary/sweep_kernels.h"
#include "liquid/particles/mixing_kernels.h"
#include "liquid/solver.h"
#include "liquid/transfer/g2p_fused_kernels.h"
#include "liquid/viscosity/stray_kernels.h"

namespace meniscus {

void Solver::extrapolate() {
  const Stage stage(*device_, "extrapolate");
  // Three layers reach the far corner of the stencil of a particle on the surface.
  const int components = flowComponents();
  for (int layer = 0; layer < 3; ++layer) {
    const Floats before = layer % 2 == 0 ? velocity() : extrapolatedVelocity();
    const Floats after = layer % 2 == 0 ? extrapolatedVelocity() : velocity();
    halo().share(before, components, 1);
    device_->run(ExtrapolateLayerArgs{.grid = grid(),
                                      .rows = active_.rows(),
                                      .before = before,
                                      .after = after,
                                      .hasChange = hasChange(),
                                      .isFirst = layer == 0},
                 active_.cellCount());
    if (thinTransfer_) thinTransfer_->correctExtrapolation(before, after, components);
  }

  halo().share(extrapolatedVelocity(), components, settings_.solids.empty() ? 1 : 2);
  const ExtrapolatedFlow flow{.grid = grid(),
                              .velocity = extrapolatedVelocity(),
                              .transferred = transferredVelocity(),
                              .openShare = colliders_.cut().openShare,
                              .step = stepLength(),
                              .hasChange = hasChange()};
  device_->run(EnforceWallVelocityArgs{.flow = flow,
                                       .rows = active_.rows(),
                                       .target = velocity(),
                                       .released = released(),
                                       .walls = wallsOf(container()),
                                       .floorSlip = settings_.floor.slip},
               active_.cellCount());
  if (settings_.solids.empty()) return;
  device_->run(EnforceColliderVelocityArgs{.flow = flow,
                                           .cut = colliders_.cut(),
                                           .rows = active_.rows(),
                                           .target = velocity(),
                                           .released = released()},
               active_.cellCount());
}

FlipBlend Solver::flipBlend() const {
  if (settings_.transfer != Transfer::aflip) return {.ratio = hasChange() ? settings_.flipRatio : 0.0f};
  const Cohesion& cohesion = settings_.cohesion;
  // Motion finer than the grid is damped as fast as the grid's own shortest waves swing, as eddies turn over,
  // and as viscosity would damp it. Violent flow is then about as calm as with APIC at the automatic step, at
  // any step.
  return {.ratio = 1,
          .picRate =
              gridFrequency(settings_.gravity, cohesion) + min(cohesion.leastViscosity, cohesion.viscosity),
          .picPerStrain = 12};
}

vec2 Solver::flightRange() const {
  return settings_.cohesion.viscosity > 0 ? viscousFlightRange : meniscus::flightRange;
}

void Solver::shareVelocity(Reach reach) const { halo().share(velocity(), flowComponents(), reach); }

FlowFields Solver::sortFields() const {
  return {fraction(), colliders_.cut().solidDistance, flightRange().x, colliders_.count() > 0};
}

bool Solver::onlyG2pMovesParticles() const {
  return colliders_.count() == 0 && !projection_.tension() && settings_.cohesion.viscosity == 0 &&
         !resampler_.isActive();
}

void Solver::g2p(const G2pContext& context) {
  std::optional<Stage> stage(std::in_place, *device_, "to_particles");
  if (sharesWorkspace()) projection_.findShift(active_, projectedFraction(), shift());
  halo().share(shift(), 3, thinTransfer_ ? Reach(2) : Reach(0, 1));
  shareVelocity(thinTransfer_ ? Reach(4) : context.reach);
  const G2pArgs transfer{.grid = grid(),
                         .source = particles_.sorted(),
                         .target = particles_.moved(),
                         .affine = particles_.affine(),
                         .velocity = velocity(),
                         .change = velocityChange(),
                         .shift = shift(),
                         .fraction = correctedFraction(),
                         .step = stepLength(),
                         .walls = wallsForParticles(container()),
                         .flip = flipBlend(),
                         .hasAffine = hasAffine(),
                         .flightRange = flightRange()};
  if (context.isNextTheSort && particles_.sortsAhead() && onlyG2pMovesParticles()) {
    device_->run(G2pAndLocateArgs{.first = transfer, .second = particles_.locateEarly(sortFields())},
                 particles_.count());
  } else {
    device_->run(transfer, particles_.count());
  }
  if (context.moveSolids) {
    stage.reset();
    context.moveSolids();
    stage.emplace(*device_, "to_particles");
  }
  if (thinTransfer_) thinTransfer_->correctG2p(transfer, particles_.bins(), released());
  if (const auto& tension = projection_.tension())
    tension->kickSheets(particles_, growBounds(transfer.walls, -wallGap));
  if (settings_.cohesion.viscosity > 0) gatherStrays();
  if (colliders_.anyMoves()) solidTravel_ = colliders_.listMovedShapes();
  collide(particles_.sorted(), particles_.moved(), particles_.count());
}

void Solver::resample(std::uint64_t firstId) {
  mergedInStep_ = resampler_.apply(particles_, colliders_.cut(), firstId);
}

void Solver::mix(float rate) const {
  const SourceStreams streams = particles_.sourceStreams();
  if (rate == 0 || (streams.carried & carriesDye) == 0) return;
  const Stage stage(*device_, "mixing");
  device_->run(MixDyeArgs{.cut = colliders_.cut(),
                          .rows = active_.rows(),
                          .bins = particles_.bins(),
                          .particles = particles_.sorted(),
                          .streams = streams,
                          .step = stepLength(),
                          .rate = rate},
               active_.cellCount());
}

void Solver::gatherStrays() {
  // About as fast as gravity and tension move a cell of liquid, against its inertia or its viscosity.
  const float frequency = gridFrequency(settings_.gravity, settings_.cohesion);
  const float speed = 0.3f * frequency * min(1.0f, 10 * frequency / settings_.cohesion.viscosity);
  device_->run(GatherStraysArgs{.cut = colliders_.cut(),
                                .source = particles_.sorted(),
                                .target = particles_.moved(),
                                .fraction = fraction(),
                                .step = stepLength(),
                                .speed = speed},
               particles_.count());
}

void Solver::collide(const Particles& before, const Particles& after, Count count) const {
  if (colliders_.count() == 0) return;
  device_->run(CollideParticlesArgs{.cut = colliders_.cut(),
                                    .before = before,
                                    .after = after,
                                    .step = stepLength(),
                                    .solidTravel = solidTravel_},
               count);
}

}  // namespace meniscus
