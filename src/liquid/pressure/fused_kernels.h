// The passes of the projection that a GPU makes two to a dispatch.
#ifndef MENISCUS_LIQUID_PRESSURE_FUSED_KERNELS_H
#define MENISCUS_LIQUID_PRESSURE_FUSED_KERNELS_H

#include "kernel/group.h"
#include "liquid/air/pocket_equation_kernels.h"
#include "liquid/air/release_kernels.h"
#include "liquid/air/wall_cell_kernels.h"
#include "liquid/pressure/pressure_kernels.h"

BEGIN_KERNELS

inline void releaseListedCell(IN(ReleaseWallCellsArgs) args, uint item) {
  releaseWallCell(args, cellOfItem(args.rows, item));
}

struct FlagAndReleaseArgs {
  FlagWallCellsArgs first;
  ReleaseWallCellsArgs second;
};
FUSED_KERNEL(flagAndRelease, FlagAndReleaseArgs, 8, flagWallCells, releaseListedCell)

struct BuildPressureWithPocketsArgs {
  BuildPressureEquationArgs first;
  CouplePocketsArgs second;
};
FUSED_KERNEL(buildPressureWithPockets, BuildPressureWithPocketsArgs, 35, buildPressureEquation, couplePockets)

struct BuildAndCorrectDensityArgs {
  BuildDensityEquationArgs first;
  CorrectDensitySourcesArgs second;
};
FUSED_KERNEL(buildAndCorrectDensity, BuildAndCorrectDensityArgs, 11, buildDensityEquation,
             correctDensitySources)

struct ApplyPressureAndShiftArgs {
  ApplyPressureArgs first;
  FindShiftArgs second;
};
FUSED_KERNEL(applyPressureAndShift, ApplyPressureAndShiftArgs, 37, applyPressure, findShift)

END_KERNELS

#endif
