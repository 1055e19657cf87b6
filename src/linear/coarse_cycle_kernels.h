// The bottom of the multigrid's cycle, whose levels are too small to be worth a dispatch for each pass.
#if defined(MENISCUS_LINEAR_COARSE_CYCLE_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LINEAR_COARSE_CYCLE_KERNELS_H
#undef MENISCUS_LINEAR_COARSE_CYCLE_KERNELS_H
#else
#define MENISCUS_LINEAR_COARSE_CYCLE_KERNELS_H
#endif

#include "kernel/chain.h"
#include "linear/multigrid_kernels.h"

BEGIN_LANE_KERNELS

struct CycleCoarseLevelsArgs {
  MultigridLevels levels;
  uint count;
};

/// lavapipe 26 goes round a loop once more with its lanes off, and follows the addresses that it reads there.
inline MultigridLevel levelOf(IN(CycleCoarseLevelsArgs) args, uint number) {
  return args.levels.at[min(number, args.count - 1u)];
}

inline uint cellsOn(IN(MultigridLevel) level) { return level.rowCount.at[0] * rowLength; }

inline void finishLevel(IN(MultigridLevel) level, uint member) {
  SweepArgs second = sweepToScratch(level.equation, boldSweep);
  CHAIN_PASS(member, cellsOn(level), sweep, second);
  SweepArgs last = sweepFromScratch(level.equation, gentleSweep);
  CHAIN_PASS(member, cellsOn(level), sweep, last);
}

/// The passes of `Multigrid::cycle`, in its order.
inline void cycleCoarseLevels(IN(CycleCoarseLevelsArgs) args, uint member) {
  for (uint number = 0u; number + 1u < args.count; ++number) {
    MultigridLevel fine = levelOf(args, number);
    MultigridLevel coarse = levelOf(args, number + 1u);
    SweepArgs first = sweepFromScratch(fine.equation, boldSweep);
    CHAIN_PASS(member, cellsOn(fine), sweep, first);
    FindResidualArgs residual = {fine.equation};
    CHAIN_PASS(member, cellsOn(fine), findResidual, residual);
    RestrictResidualArgs restriction = {fine.equation, coarse.equation};
    CHAIN_PASS(member, cellsOn(coarse), restrictResidual, restriction);
  }
  MultigridLevel coarse = levelOf(args, args.count - 1u);
  SweepArgs first = sweepFromScratch(coarse.equation, boldSweep);
  CHAIN_PASS(member, cellsOn(coarse), sweep, first);
  finishLevel(coarse, member);
  for (uint number = args.count - 1u; number > 0u; --number) {
    MultigridLevel fine = levelOf(args, number - 1u);
    AddCorrectionArgs correction = {fine.equation, levelOf(args, number).equation};
    CHAIN_PASS(member, cellsOn(fine), addCorrection, correction);
    finishLevel(fine, member);
  }
}
LANE_CHAIN_KERNEL(cycleCoarseLevels, CycleCoarseLevelsArgs, 100)

END_LANE_KERNELS

#endif
