// The bodies of the chains in multigrid_group_kernels.h: the passes of multigrid.cpp, in its order.

/// lavapipe 26 goes round a loop once more with its lanes off, and follows the addresses that it reads there.
MultigridLevel levelOf(LevelChain chain, uint number) {
  return chain.levels.at[min(number, chain.count - 1u)];
}

uint rowsOn(MultigridLevel level) { return level.rows.list.count.at[0]; }
uint cellsOn(MultigridLevel level) { return rowsOn(level) * rowLength; }

void commitLevels(CommitLevelsArgs args, uint only) {
  for (uint number = 0u; number < args.chain.count; ++number) {
    MultigridLevel level = levelOf(args.chain, number);
    commitRows(level.rows, 0u);
    MarkParentRowsArgs marking = {level.equation.matrix,
                                  levelOf(args.chain, number + 1u).rows.sift.layers.marks};
    uint rows = number + 1u < args.chain.count ? rowsOn(level) : 0u;
    CHAIN_PASS(rows, markParentRows, marking);
  }
}

void coarsenSmallLevels(CoarsenSmallLevelsArgs args, uint only) {
  MultigridLevel first = levelOf(args.chain, 0u);
  FOR_THREADS(pair, 0u, args.findsBulk * rowsOn(first) / 2u)
  findBulk(FindBulkArgs(first.equation.matrix), 16u * pair);
  for (uint number = 1u; number < args.chain.count; ++number) {
    MultigridLevel fine = levelOf(args.chain, number - 1u);
    MultigridLevel coarse = levelOf(args.chain, number);
    CoarsenCouplingsArgs coarsening = {fine.equation.matrix, coarse.equation.matrix, args.dirichletShare, 0u};
    CHAIN_PASS(cellsOn(coarse), coarsenCouplings, coarsening);
    CHAIN_PASS(cellsOn(coarse), sumDiagonal, SumDiagonalArgs(coarse.equation.matrix));
  }
}

void finishLevel(MultigridLevel level) {
  CHAIN_PASS(cellsOn(level), sweep, sweepToScratch(level.equation, boldSweep));
  CHAIN_PASS(cellsOn(level), sweep, sweepFromScratch(level.equation, gentleSweep));
}

void cycleSmallLevels(CycleSmallLevelsArgs args, uint only) {
  for (uint number = 0u; number + 1u < args.chain.count; ++number) {
    MultigridLevel fine = levelOf(args.chain, number);
    MultigridLevel coarse = levelOf(args.chain, number + 1u);
    CHAIN_PASS(cellsOn(fine), sweep, sweepFromScratch(fine.equation, boldSweep));
    CHAIN_PASS(cellsOn(fine), findResidual, FindResidualArgs(fine.equation));
    CHAIN_PASS(cellsOn(coarse), restrictResidual, RestrictResidualArgs(fine.equation, coarse.equation));
  }
  MultigridLevel coarsest = levelOf(args.chain, args.chain.count - 1u);
  CHAIN_PASS(cellsOn(coarsest), sweep, sweepFromScratch(coarsest.equation, boldSweep));
  finishLevel(coarsest);
  for (uint number = args.chain.count - 1u; number > 0u; --number) {
    MultigridLevel fine = levelOf(args.chain, number - 1u);
    AddCorrectionArgs correction = {fine.equation, levelOf(args.chain, number).equation};
    CHAIN_PASS(cellsOn(fine), addCorrection, correction);
    finishLevel(fine);
  }
}
