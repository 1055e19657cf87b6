// For a GPU: the passes of poisson_kernels.h, each with the sum of its products in the same dispatch.
#ifndef MENISCUS_LINEAR_POISSON_GROUP_KERNELS_H
#define MENISCUS_LINEAR_POISSON_GROUP_KERNELS_H

#include "grid/row_group_kernels.h"
#include "linear/poisson_kernels.h"

BEGIN_KERNELS

struct MultiplyCellsAndSumArgs {
  MultiplyCellsArgs pass;
  TileSum sum;
};
WIDE_GROUP_KERNEL(multiplyCellsAndSum, MultiplyCellsAndSumArgs, 2000)

struct StartPoissonAndSumArgs {
  MultiplyCellsAndSumArgs norm;
  TakePoissonGuessArgs guess;
  TileSum alongGuess;
};
WIDE_GROUP_KERNEL(startPoissonAndSum, StartPoissonAndSumArgs, 4000)

struct ApplyPoissonMatrixAndSumArgs {
  ApplyPoissonMatrixArgs pass;
  TileSum sum;
};
WIDE_GROUP_KERNEL(applyPoissonMatrixAndSum, ApplyPoissonMatrixAndSumArgs, 2000)

struct AdvancePoissonAndSumArgs {
  AdvancePoissonArgs pass;
  TileSum sum;
};
WIDE_GROUP_KERNEL(advancePoissonAndSum, AdvancePoissonAndSumArgs, 2000)

END_KERNELS

#ifdef WIDE_GROUP
void multiplyCellsAndSum(MultiplyCellsAndSumArgs args, uint tile) {
  SUM_OVER_TILE(multiplyCell(args.pass, item), args.sum, tile);
}

void startPoissonAndSum(StartPoissonAndSumArgs args, uint tile) {
  multiplyCellsAndSum(args.norm, tile);
  SUM_OVER_TILE(takeGuessOfCell(args.guess, item), args.alongGuess, tile);
}

void applyPoissonMatrixAndSum(ApplyPoissonMatrixAndSumArgs args, uint tile) {
  SUM_OVER_TILE(applyMatrixToCell(args.pass, item), args.sum, tile);
}

void advancePoissonAndSum(AdvancePoissonAndSumArgs args, uint tile) {
  SUM_OVER_TILE(advanceCell(args.pass, item), args.sum, tile);
}
#endif

#endif
