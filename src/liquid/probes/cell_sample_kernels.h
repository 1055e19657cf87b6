// What a step's projection found and left in each cell of liquid.
#ifndef MENISCUS_LIQUID_PROBES_CELL_SAMPLE_KERNELS_H
#define MENISCUS_LIQUID_PROBES_CELL_SAMPLE_KERNELS_H

#include "liquid/boundary/collider_flux.h"
#include "liquid/pressure/pressure_kernels.h"

BEGIN_KERNELS

struct CellSample {
  ivec3 cell;
  float fraction;  ///< Zero where the cell is not liquid.
  float pressure;
  vec3 velocity;
  float divergenceBefore;
  float divergenceAfter;
  float divergenceWanted;
};
BUFFER(CellSamples, CellSample)

struct SampleCellsArgs {
  CutFields cut;
  Uints rows;
  Floats fraction;
  Floats pressure;
  Floats transferred;
  Floats projected;
  Floats inletFlux;  ///< Read if hasInletFlux.
  StepLengths step;
  CellSamples samples;
  uint hasInletFlux;
};

inline void sampleLiquidCells(IN(SampleCellsArgs) args, uint item) {
  IN(CutFields) cut = args.cut;
  uint cell = cellOfItem(args.rows, item);
  float area = openAreaAlong(cut, cell, 0) + openAreaAlong(cut, cell, 1) + openAreaAlong(cut, cell, 2);
  if (depthAt(args.fraction.at[cell]) <= leastDepth || area == 0.0f) return;

  vec2 outflow =
      vec2(colliderOutflow(cut, cut.container.colliders.motions, cell) + deformationOutflow(cut, cell));
  for (int side = 0; side < 6; ++side) {
    int axis = side / 2;
    uint face = faceIndex(cut.grid, axis, neighbourOf(cut.grid, cell, (side % 2) * axisStep(axis)));
    vec2 flux = cut.openArea.at[face] *
                vec2(args.transferred.at[face] + args.step.at[0].gravityKick[axis], args.projected.at[face]);
    if (args.hasInletFlux != 0u) flux += args.inletFlux.at[face];
    outflow += side % 2 == 0 ? -flux : flux;
  }
  CellSample found = {
      cellAt(cut.grid, cell),
      args.fraction.at[cell],
      args.pressure.at[cell],
      velocityOnOpenFaces(cut, args.projected, cell),
      outflow.x,
      outflow.y,
      area / 6.0f * divergenceOfStraightMoves(cut.grid, args.transferred, cell, args.step.at[0].duration)};
  args.samples.at[item] = found;
}
KERNEL(sampleLiquidCells, SampleCellsArgs, 100)

END_KERNELS

#endif
