// The bodies of the kernels in labelling_group_kernels.h.

uint shelteredCells(LabellingPasses passes) { return passes.count.rowCount.at[0] * rowLength; }

void connectInGroup(LabellingPasses passes) {
  if (passes.commits != 0u) commitRows(passes.commit, 0u);
  CHAIN_PASS(shelteredCells(passes), plantRoots, passes.plant);
  CHAIN_PASS(shelteredCells(passes), uniteNeighbours, passes.unite);
}

/// As Device::sort, by a radix sort of one bit at a time. There are seldom more than a few components.
void sortInGroup(LabellingPasses passes) {
  uint cells = shelteredCells(passes);
  uint numbers = passes.count.numberCount.at[0];
  Uints keys = passes.key.keys;
  Uints order = passes.key.set.order;
  FOR_THREADS(place, 0u, cells) order.at[place] = place;
  for (uint bit = 1u; bit < numbers; bit *= 2u) {
    FOR_THREADS(place, 0u, cells) passes.onesBefore.at[place] = min(keys.at[order.at[place]] & bit, 1u);
    END_OF_PASS;
    scanInGroup(passes.onesBefore, 0u, cells);
    FOR_THREADS(place, 0u, cells) {
      uint item = order.at[place];
      uint ones = passes.onesBefore.at[place];
      passes.nextOrder
          .at[(keys.at[item] & bit) == 0u ? place - ones : cells - passes.onesBefore.at[cells] + ones] = item;
    }
    END_OF_PASS;
    FOR_THREADS(place, 0u, cells) order.at[place] = passes.nextOrder.at[place];
  }
  END_OF_PASS;
  FOR_THREADS(number, 0u, numbers + 1u) {
    uint low = 0u;
    for (uint high = cells; low < high;) {
      uint middle = (low + high) / 2u;
      if (keys.at[order.at[middle]] < number) {
        low = middle + 1u;
      } else {
        high = middle;
      }
    }
    passes.key.set.starts.at[number] = low;
  }
  END_OF_PASS;
}

void numberInGroup(LabellingPasses passes) {
  CHAIN_PASS(shelteredCells(passes), flagRoots, passes.flag);
  scanInGroup(passes.flag.flags, 0u, shelteredCells(passes));
  CHAIN_PASS(1u, countComponents, passes.count);
  CHAIN_PASS(shelteredCells(passes), keyCells, passes.key);
  sortInGroup(passes);
}

uint chunksOf(Components set) { return set.rowCount.at[0] * rowLength / cellsPerChunk + 1u; }

void findRoomsInGroup(RoomPasses passes, uint only) {
  connectInGroup(passes.labelling);
  numberInGroup(passes.labelling);
  uint numbers = passes.labelling.count.numberCount.at[0];
  if (gl_LocalInvocationID.x == 0u) passes.judge.isCrushed.at[0] = 0u;
  CHAIN_PASS(chunksOf(passes.tally.set), tallyRooms, passes.tally);
  CHAIN_PASS(numbers, sumTallies, SumTalliesArgs(passes.tally.set, roomTerms));
  CHAIN_PASS(numbers, judgeRooms, passes.judge);
}

void balanceInGroup(LimitMeansArgs limit, uint numbers) {
  CHAIN_PASS(chunksOf(limit.set), tallyField, TallyFieldArgs(limit.set, limit.field));
  CHAIN_PASS(numbers, sumTallies, SumTalliesArgs(limit.set, 1u));
  CHAIN_PASS(limit.set.rowCount.at[0] * rowLength, limitMeans, limit);
}

void balanceRoomsInGroup(BalancingPasses passes, uint only) {
  balanceInGroup(passes.limits[0], passes.numberCount.at[0]);
  balanceInGroup(passes.limits[1], passes.numberCount.at[0]);
}

void findPocketsInGroup(PocketPasses passes, uint only) {
  connectInGroup(passes.labelling);
  uint cells = shelteredCells(passes.labelling);
  CHAIN_PASS(cells, joinAroundEdges, passes.join);
  CHAIN_PASS(cells, takeBackUnvented, passes.takeBack);
  numberInGroup(passes.labelling);
  CHAIN_PASS(cells, clearSurvivors, passes.clear);
  CHAIN_PASS(cells, countSurvivors, passes.survivors);
  CHAIN_PASS(chunksOf(passes.tally.set), tallyPockets, passes.tally);
  CHAIN_PASS(passes.labelling.count.numberCount.at[0], sumTallies,
             SumTalliesArgs(passes.tally.set, pocketTerms));
  CHAIN_PASS(cells, settlePockets, passes.settle);
}
