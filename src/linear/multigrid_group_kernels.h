// A GPU's schedule of the V-cycle in multigrid.h: two dispatches for each large level (after Sun et al.
// 2025), and one for all the small ones.
//
// On a large level a workgroup keeps a tile and two cells around it in shared memory. That is enough for two
// stencil passes, with the cells beyond the tile worked out again by each tile that needs them.
#ifndef MENISCUS_LINEAR_MULTIGRID_GROUP_KERNELS_H
#define MENISCUS_LINEAR_MULTIGRID_GROUP_KERNELS_H

#include "grid/row_group_kernels.h"
#include "linear/multigrid_kernels.h"

BEGIN_KERNELS

/// Two sweeps from zero into the scratch field, and their residual into the coarse right side.
struct DescendTilesArgs {
  Equation fine;
  Equation coarse;
  RowsByTile rows;
};
WIDE_GROUP_KERNEL(descendTiles, DescendTilesArgs, 10000)

/// The coarse correction and two more sweeps, into the solution.
struct AscendTilesArgs {
  Equation fine;
  Equation coarse;
  TileSum product;  ///< Of the right side and the solution.
  uint hasProduct;
};
WIDE_GROUP_KERNEL(ascendTiles, AscendTilesArgs, 10000)

struct MultigridLevel {
  Equation equation;
  CommitRowsArgs rows;
};
ADDRESS_BUFFER(MultigridLevels, MultigridLevel)

struct LevelChain {
  MultigridLevels levels;
  uint count;
  uint unused;
};

/// The first level has its matrix already.
struct CoarsenSmallLevelsArgs {
  LevelChain chain;
  float dirichletShare;
};
CHAIN_KERNEL(coarsenSmallLevels, CoarsenSmallLevelsArgs, 50000)

struct CycleSmallLevelsArgs {
  LevelChain chain;
};
CHAIN_KERNEL(cycleSmallLevels, CycleSmallLevelsArgs, 50000)

END_KERNELS

#ifdef WIDE_GROUP
#include "linear/multigrid_chains.comp"
#include "linear/multigrid_tiles.comp"
#endif

#endif
