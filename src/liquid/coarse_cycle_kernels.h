// The bottom of the multigrid's cycle, whose levels are too small to be worth a dispatch for each pass.
#if defined(MENISCUS_LIQUID_COARSE_CYCLE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_COARSE_CYCLE_KERNELS_H
#undef MENISCUS_LIQUID_COARSE_CYCLE_KERNELS_H
#else
#define MENISCUS_LIQUID_COARSE_CYCLE_KERNELS_H
#endif

#include "kernel/chain.h"
#include "liquid/multigrid_kernels.h"

BEGIN_LANE_KERNELS

const uint mostChainedLevels = 4u;

struct RowCount {
  Uints counter;
};

struct CycleCoarseLevelsArgs {
  Equation levels[mostChainedLevels];
  RowCount rowCounts[mostChainedLevels];  ///< glslc makes invalid code of a bare array of buffers.
  uint levelCount;
};

inline uint cellsOnLevel(IN(CycleCoarseLevelsArgs) args, uint level) {
  return args.rowCounts[level].counter.at[0] * rowLength;
}

/// The passes of `Multigrid::cycle`, in its order.
inline void cycleCoarseLevels(IN(CycleCoarseLevelsArgs) args, uint member) {
  for (uint level = 0u; level < args.levelCount; ++level) {
    uint cells = cellsOnLevel(args, level);
    SweepArgs first = sweepFromScratch(args.levels[level], boldSweep);
    CHAIN_PASS(member, cells, sweep, first);
    if (level + 1u == args.levelCount) break;
    FindResidualArgs residual = {args.levels[level]};
    CHAIN_PASS(member, cells, findResidual, residual);
    RestrictResidualArgs restriction = {args.levels[level], args.levels[level + 1u]};
    CHAIN_PASS(member, cellsOnLevel(args, level + 1u), restrictResidual, restriction);
  }
  for (uint level = args.levelCount; level-- > 0u;) {
    uint cells = cellsOnLevel(args, level);
    if (level + 1u < args.levelCount) {
      AddCorrectionArgs correction = {args.levels[level], args.levels[level + 1u]};
      CHAIN_PASS(member, cells, addCorrection, correction);
    }
    SweepArgs second = sweepToScratch(args.levels[level], boldSweep);
    CHAIN_PASS(member, cells, sweep, second);
    SweepArgs last = sweepFromScratch(args.levels[level], gentleSweep);
    CHAIN_PASS(member, cells, sweep, last);
  }
}
LANE_CHAIN_KERNEL(cycleCoarseLevels, CycleCoarseLevelsArgs, 100)

END_LANE_KERNELS

#endif
