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

struct TakePoissonGuessAndSumArgs {
  TakePoissonGuessArgs pass;
  TileSum sum;
};
WIDE_GROUP_KERNEL(takePoissonGuessAndSum, TakePoissonGuessAndSumArgs, 2000)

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
  PASS_AND_SUM(multiplyCells, args.pass, args.pass.products, args.sum, tile);
}

void takePoissonGuessAndSum(TakePoissonGuessAndSumArgs args, uint tile) {
  PASS_AND_SUM(takePoissonGuess, args.pass, args.pass.products, args.sum, tile);
}

void applyPoissonMatrixAndSum(ApplyPoissonMatrixAndSumArgs args, uint tile) {
  PASS_AND_SUM(applyPoissonMatrix, args.pass, args.pass.products, args.sum, tile);
}

void advancePoissonAndSum(AdvancePoissonAndSumArgs args, uint tile) {
  PASS_AND_SUM(advancePoisson, args.pass, args.pass.products, args.sum, tile);
}
#endif

#endif
