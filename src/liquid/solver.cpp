#include "liquid/solver.h"

#include <utility>

#include "liquid/grid_layout.h"
#include "liquid/shore_kernels.h"
#include "liquid/solid_contact_kernels.h"
#include "liquid/to_grid_kernels.h"

namespace meniscus {
namespace {

/// Two copies of the flow follow these fields, and then the levelled fraction if there are shores.
enum Field : uint { fractionField = 0, transferredField = 1, shiftField = 4, flowFields = 7 };

}  // namespace

Solver::Solver(Device& device, const SolverSettings& settings, const ShapeSet& solids)
    : device_(&device),
      settings_(settings),
      particles_(device, settings.capacity, cellsCovering(settings.extent), isApic()),
      reached_(device, gridAround(cellsCovering(settings.extent)),
               flowFields + 2 * flowComponents() + (hasShores() ? 1 : 0)),
      solids_(device, grid(), {solids.view(), settings.extent, settings.openSides}, solids, settings.solids,
              settings.hasInlets),
      faceSums_(allocateField(device, grid(), 6)),
      projection_(device, grid(), settings.gravity, settings.pressureTolerance, settings.cohesion) {}

Floats Solver::fraction() const { return reached_.field(fractionField); }
Floats Solver::transferredVelocity() const { return reached_.field(transferredField); }
Floats Solver::velocity() const { return reached_.field(flowFields); }
Floats Solver::velocityChange() const { return isFlip() ? reached_.field(flowFields + 3) : Floats{}; }
Floats Solver::looseVelocity() const { return reached_.field(flowFields + flowComponents()); }

Floats Solver::levelled() const {
  return hasShores() ? reached_.field(flowFields + 2 * flowComponents()) : fraction();
}

/// Where tension acts, a surface meets a solid at the contact angle and is not level.
bool Solver::hasShores() const {
  return !settings_.solids.empty() && settings_.gravity != vec3(0) && settings_.cohesion.tension == 0;
}

void Solver::levelShores() {
  const Stage stage(*device_, "shores");
  const vec3 pull = abs(settings_.gravity);
  const int axis = pull.y >= max(pull.x, pull.z) ? 1 : pull.x >= pull.z ? 0 : 2;
  device_->run(LevelShoresArgs{solids_.cut(), reached_.rows(), fraction(), levelled(), axis,
                               settings_.gravity[axis] < 0 ? 1 : -1},
               reached_.cellCount());
}

Step Solver::beginStep(float duration) {
  return {duration, 0.5f * (std::exchange(lastDuration_, duration) + duration)};
}

SolveResult Solver::project(Step step, const std::vector<Inlet>& inlets) {
  if (hasShores()) levelShores();
  const ProjectionFields fields{levelled(),       transferredVelocity(),      velocity(),
                                velocityChange(), reached_.field(shiftField), fraction()};
  return projection_.apply(reached_, fields, solids_, inlets, step.kickDuration);
}

void Solver::extrapolate(Step step) {
  const Stage stage(*device_, "extrapolate");
  // Three layers reach the far corner of the stencil of a particle on the surface.
  const int components = flowComponents();
  for (int layer = 0; layer < 3; ++layer) {
    const Floats before = layer % 2 == 0 ? velocity() : looseVelocity();
    const Floats after = layer % 2 == 0 ? looseVelocity() : velocity();
    device_->run(ExtrapolateLayerArgs{grid(), reached_.rows(), before, after, components},
                 reached_.cellCount());
  }

  const LooseFlow flow{grid(), looseVelocity(), transferredVelocity(), settings_.gravity * step.kickDuration,
                       isFlip()};
  device_->run(SlideAlongWallsArgs{flow, reached_.rows(), velocity(), wallsOf(container())},
               reached_.cellCount());
  if (settings_.solids.empty()) return;
  device_->run(SlideAlongSolidsArgs{flow, solids_.cut(), reached_.rows(), velocity()}, reached_.cellCount());
}

void Solver::moveParticles(Step step) {
  const Stage stage(*device_, "to_particles");
  device_->run(MoveParticlesArgs{grid(), particles_.sorted(), particles_.moved(), particles_.affine(),
                                 velocity(), velocityChange(), reached_.field(shiftField), levelled(),
                                 wallsOf(container()), settings_.gravity * step.kickDuration, step.duration,
                                 isFlip() ? settings_.flipRatio : 0.0f, isApic(),
                                 settings_.cohesion.viscosity > 0 ? viscousFlightRange : flightRange},
               particles_.count());
  if (settings_.solids.empty()) return;
  solids_.keepOut(particles_.sorted(), particles_.moved(), particles_.count());
}

void Solver::gather() {
  if (solids_.anyMoves()) {
    const Stage stage(*device_, "cut_cells");
    solids_.followShapes();
  }
  {
    const Stage stage(*device_, "sort");
    particles_.sort();
    particles_.selectReachedRows(reached_);
  }
  const Stage stage(*device_, "to_grid");
  device_->run(SumOnFacesArgs{grid(), particles_.sorted(), particles_.bins(), particles_.occupiedBricks(),
                              reached_.rows(), particles_.affine(), particles_.order(), settings_.shares,
                              faceSums_, isApic()},
               reached_.cellCount());
  device_->run(MeasureFractionArgs{grid(), reached_.rows(), faceSums_, solids_.cut().openShare, fraction()},
               reached_.cellCount());
  device_->run(AverageOnFacesArgs{grid(), reached_.rows(), faceSums_, transferredVelocity()},
               reached_.cellCount());
}

}  // namespace meniscus
