// The bodies of the kernels in cell_list_kernels.h.

void link(Links links, uint cell, uint particle) {
  links.next.at[particle] = atomicExchange(links.heads.at[cell], particle + 1u);
}

void locateAndLink(LocateAndLinkArgs args, uint item) {
  uint particle = args.first + item;
  vec3 velocity = velocityOf(args.locate.particles, particle);
  uint cell = locateParticle(args.locate, particle, dot(velocity, velocity));
  if (isStored(cell)) link(args.links, cell, particle);
}

void settleAndLink(SettleAndLinkArgs args, uint item) {
  settleNewcomers(args.settle, item);
  uint particle = args.settle.newcomers.at[item].particle;
  link(args.links, args.settle.particles.cell.at[particle], particle);
}

#ifdef WIDE_GROUP
void reportCensus(CountListsArgs args, uint slot) {
  FOR_THREADS(word, 8u * slot, 8u * slot + 8u) {
    args.report.at[word] = args.census.at[word];
    args.census.at[word] = 0u;
  }
  END_OF_PASS;
}

void numberWetTiles(CountListsArgs args) {
  reportCensus(args, 0u);
  FOR_THREADS(slot, 0u, args.slotCount) args.bins.firstBins.at[slot] = 0u;
  FOR_THREADS(tile, 0u, args.tileCount) args.numbers.at[tile] = min(args.totals.at[tile], 1u);
  END_OF_PASS;
  scanInGroup(args.totals, 0u, args.tileCount);
  scanInGroup(args.numbers, 0u, args.tileCount);
  FOR_THREADS(tile, 0u, args.tileCount + 1u) {
    uint number = args.numbers.at[tile];
    if (tile < args.tileCount && args.numbers.at[tile + 1u] == number) continue;
    uint firstBin = (number + 1u) * tileCells;
    args.bins.starts.at[firstBin] = args.totals.at[tile];
    if (tile < args.tileCount) {
      args.bins.firstBins.at[args.slots.at[tile]] = firstBin;
      args.bins.wetSlots.at[number] = args.slots.at[tile];
    } else {
      uint wet = args.report.at[newcomerCountWord] == 0u ? number : 0u;
      args.bins.counts.at[wetCountWord] = wet;
      args.bins.counts.at[wetAndGhostCountWord] = wet;
      args.report.at[listedCountWord] = args.totals.at[tile];
    }
  }
}

void countLists(CountListsArgs args, uint tile) {
  if (tile < args.tileCount) {
    uint slot = args.slots.at[tile];
    FOR_THREADS(cell, 0u, tileCells) {
      uint count = 0u;
      for (uint next = args.links.heads.at[slot * tileCells + cell]; next != 0u;
           next = args.links.next.at[next - 1u])
        ++count;
      args.startsInTile.at[slot * startsPerTile + cell] = count;
    }
    reportCensus(args, slot);
    scanInGroup(args.startsInTile, slot * startsPerTile, tileCells);
    if (gl_LocalInvocationID.x == 0u)
      args.totals.at[tile] = args.startsInTile.at[slot * startsPerTile + tileCells];
  }
  if (isLastGroup(args.arrivals, max(args.tileCount, 1u))) numberWetTiles(args);
}
#endif

/// Shell's sort, which for a cell's usual eight is an insertion sort.
void sortRange(Uints values, uint begin, uint end) {
  uint gap = 1u;
  while (gap < (end - begin) / 9u) gap = 3u * gap + 1u;
  for (; gap > 0u; gap /= 3u) {
    for (uint next = begin + gap; next < end; ++next) {
      uint value = values.at[next];
      uint place = next;
      for (; place >= begin + gap && values.at[place - gap] > value; place -= gap)
        values.at[place] = values.at[place - gap];
      if (place != next) values.at[place] = value;
    }
  }
}

void orderLists(OrderListsArgs args, uint item) {
  uint slot = args.bins.wetSlots.at[item / tileCells];
  uint cell = item % tileCells;
  uint firstBin = (item / tileCells + 1u) * tileCells;
  uint first = args.bins.starts.at[firstBin];
  uint begin = first + args.startsInTile.at[slot * startsPerTile + cell];
  uint end = first + args.startsInTile.at[slot * startsPerTile + cell + 1u];
  if (cell > 0u) args.bins.starts.at[firstBin + cell] = begin;

  // The last to join comes first, so going backwards leaves little to sort.
  uint next = args.links.heads.at[slot * tileCells + cell];
  for (uint place = end; place > begin; next = args.links.next.at[next - 1u]) {
    args.order.at[--place] = next - 1u;
    args.cells.at[place] = slot * tileCells + cell;
  }
  args.links.heads.at[slot * tileCells + cell] = 0u;
  sortRange(args.order, begin, end);
}
