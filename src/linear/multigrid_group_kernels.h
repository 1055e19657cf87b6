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

/// `coarsenCouplings` and `sumDiagonal` on a large level.
struct CoarsenLevelArgs {
  CoarsenCouplingsArgs coarsening;
  uint findsBulk;  ///< Of the finer level.
};
GROUP_KERNEL(coarsenLevel, CoarsenLevelArgs, 50)

struct TiledLevel {
  Equation equation;
  Uints marks;  ///< Of its rows.
};

/// Two sweeps from zero into the scratch field, and their residual into the coarse right side.
struct DescendTilesArgs {
  TiledLevel fine;
  Equation coarse;
  RowsByTile rows;
};
WIDE_GROUP_KERNEL(descendTiles, DescendTilesArgs, 10000)

/// The coarse correction and two more sweeps, into the solution.
struct AscendTilesArgs {
  TiledLevel fine;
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

/// The first level's rows are marked already.
struct CommitLevelsArgs {
  LevelChain chain;
};
CHAIN_KERNEL(commitLevels, CommitLevelsArgs, 50000)

/// The first level has its matrix already.
struct CoarsenSmallLevelsArgs {
  LevelChain chain;
  float dirichletShare;
  uint findsBulk;  ///< Of the first level.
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
#elif !defined(__cplusplus)
void coarsenLevel(CoarsenLevelArgs args, uint item) {
  coarsenCouplings(args.coarsening, item);
  Laplacian fine = args.coarsening.fine;
  Laplacian coarse = args.coarsening.coarse;
  uint cell = cellOfItem(coarse.rows, item);
  // The far faces are other threads' to write, so this works them out again.
  float sum = coarse.dirichlet.at[cell];
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    Children ofNext = childrenOf(coarse.grid, neighbourOf(coarse.grid, cell, axisStep(axis)));
    sum += loadSide(coarse.grid, coarse.couplings, axis, cell, 0) + coarseCoupling(fine, ofNext, axis);
  }
  coarse.diagonal.at[cell] = sum;

  // Four coarse cells along x lie over two pairs of fine rows.
  ivec3 place = placeInTile(cell);
  uint pair = firstChildOf(coarse.grid, neighbourOf(coarse.grid, cell, ivec3(-(place.x % 4), 0, 0)));
  if (args.findsBulk != 0u && place.x % 4 < 2 && isStored(pair))
    flagBulk(fine, neighbourOf(fine.grid, pair, ivec3(0, 0, place.x % 4)));
}
#endif

#endif
