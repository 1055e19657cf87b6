#include "liquid/solver.h"

#include <utility>

#include "liquid/grid_layout.h"
#include "liquid/pressure_kernels.h"
#include "liquid/solid_contact_kernels.h"
#include "liquid/to_grid_kernels.h"

namespace meniscus {
namespace {

/// Two copies of the flow follow these fields.
enum Field : uint { fractionField = 0, transferredField = 1, shiftField = 4, flowFields = 7 };

}  // namespace

Solver::Solver(Device& device, const SolverSettings& settings, uint particleCount)
    : device_(&device),
      settings_(settings),
      particles_(device, particleCount, cellsCovering(settings.container.extent),
                 settings.transfer == Transfer::apic),
      reached_(device, gridAround(cellsCovering(settings.container.extent)),
               flowFields + 2 * flowComponents()),
      cutCells_(device, grid(), settings.container),
      faceSums_(allocateField(device, grid(), 6)),
      pressureSolver_(device, grid()) {}

Floats Solver::fraction() const { return reached_.field(fractionField); }
Floats Solver::transferredVelocity() const { return reached_.field(transferredField); }
Floats Solver::velocity() const { return reached_.field(flowFields); }
Floats Solver::looseVelocity() const { return reached_.field(flowFields + flowComponents()); }

SolveResult Solver::step(float duration) {
  const float kickDuration = 0.5f * (std::exchange(lastDuration_, duration) + duration);
  const SolveResult result = project(kickDuration);
  extrapolate(kickDuration);
  moveParticles(duration, kickDuration);
  gather();
  return result;
}

SolveResult Solver::project(float kickDuration) {
  const Stage stage(*device_, "pressure");
  Multigrid& multigrid = pressureSolver_.multigrid();
  RowSet& liquid = multigrid.finestRows();
  const Equation equation = multigrid.finest();

  device_->run(MarkLiquidRowsArgs{reached_.rows(), fraction(), liquid.freshMarks()}, reached_.rowCount());
  liquid.commit();
  device_->run(BuildPressureEquationArgs{equation, fraction(), cutCells_.openArea, transferredVelocity(),
                                         settings_.gravity, kickDuration},
               liquid.cellCount());
  multigrid.coarsen();
  const SolveResult result = pressureSolver_.solve(settings_.pressureTolerance);

  // One cycle is enough for density: what it leaves is measured again, and mended, in the next step.
  device_->run(BuildDensityEquationArgs{equation, fraction(), cutCells_.openShare, cutCells_.openArea},
               liquid.cellCount());
  multigrid.cycle();

  device_->run(
      ApplyPressureArgs{grid(), reached_.rows(), fraction(), cutCells_.openArea, pressure(),
                        equation.solution, transferredVelocity(), velocity(), reached_.field(flowFields + 3),
                        reached_.field(shiftField), settings_.gravity, kickDuration, isFlip()},
      reached_.cellCount());
  return result;
}

void Solver::extrapolate(float kickDuration) {
  const Stage stage(*device_, "extrapolate");
  // Three layers reach the far corner of the stencil of a particle on the surface.
  const int components = flowComponents();
  for (int layer = 0; layer < 3; ++layer) {
    const Floats before = layer % 2 == 0 ? velocity() : looseVelocity();
    const Floats after = layer % 2 == 0 ? looseVelocity() : velocity();
    device_->run(ExtrapolateLayerArgs{grid(), reached_.rows(), before, after, components},
                 reached_.cellCount());
  }

  const Container& container = settings_.container;
  const LooseFlow flow{grid(), looseVelocity(), transferredVelocity(), settings_.gravity * kickDuration,
                       isFlip()};
  device_->run(SlideAlongWallsArgs{flow, reached_.rows(), velocity(), container.extent},
               reached_.cellCount());
  if (container.solids.count == 0) return;
  device_->run(SlideAlongSolidsArgs{flow, container, reached_.rows(), cutCells_.solidDistance,
                                    cutCells_.openArea, velocity()},
               reached_.cellCount());
}

void Solver::moveParticles(float duration, float kickDuration) {
  const Stage stage(*device_, "to_particles");
  const Container& container = settings_.container;
  device_->run(MoveParticlesArgs{grid(), particles_.sorted(), particles_.moved(), particles_.affine(),
                                 velocity(), reached_.field(flowFields + 3), reached_.field(shiftField),
                                 fraction(), container.extent, settings_.gravity * kickDuration, duration,
                                 isFlip() ? settings_.flipRatio : 0.0f, settings_.transfer == Transfer::apic},
               particles_.count());
  if (container.solids.count == 0) return;
  device_->run(KeepOutOfSolidsArgs{grid(), container, particles_.sorted(), particles_.moved(),
                                   cutCells_.solidDistance},
               particles_.count());
}

void Solver::gather() {
  {
    const Stage stage(*device_, "sort");
    particles_.sort();
    particles_.selectReachedRows(reached_);
  }
  const Stage stage(*device_, "to_grid");
  device_->run(SumOnFacesArgs{grid(), particles_.sorted(), particles_.bins(),
                              particles_.occupiedBricks().members(), reached_.rows(), particles_.affine(),
                              particles_.order(), faceSums_, settings_.transfer == Transfer::apic},
               reached_.cellCount());
  device_->run(MeasureFractionArgs{grid(), reached_.rows(), faceSums_, cutCells_.openShare, fraction()},
               reached_.cellCount());
  device_->run(AverageOnFacesArgs{grid(), reached_.rows(), faceSums_, transferredVelocity()},
               reached_.cellCount());
}

}  // namespace meniscus
