#include "surface/reconstruction.h"

#include "liquid/grid_layout.h"
#include "surface/reconstruction_kernels.h"

namespace meniscus {

void reconstructSurface(Device& device, const Solver& solver, SurfaceField& surface) {
  const LiquidView liquid{
      solver.grid(),     solver.particles().sorted(),     solver.particles().bins(),
      solver.fraction(), solver.solids().cut().openShare, cellsCovering(solver.container().extent)};
  IndexSet& bricks = surface.detailedBricks();
  device.run(ClassifyBricksArgs{liquid, surface.view(), bricks.marks()}, bricks.capacity());
  bricks.compact();
  device.run(ReconstructNodesArgs{liquid, surface.view(), bricks.members()}, bricks.count(brickNodes));
  surface.findCrossings();
}

}  // namespace meniscus
