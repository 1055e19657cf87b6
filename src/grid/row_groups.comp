// The bodies of the kernels in row_group_kernels.h.

void commitRows(CommitRowsArgs args, uint only) {
  uint layers = 8u * args.sift.layers.tileCount.at[0];
  if (layers == 0u && gl_LocalInvocationID.x == 0u) args.list.count.at[0] = 0u;
  CHAIN_PASS(layers, siftRows, args.sift);
  scanInGroup(args.sift.layers.starts, 0u, layers);
  CHAIN_PASS(layers, listRows, args.list);
}

// clang-format off
layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer SharedFloats { float at[]; };
// clang-format on

/// Every thread calls it, with its part of the tile's sum.
void addToSum(TileSum sum, uint tile, float part) {
  float ofTile = sumInGroup(part);
  SharedFloats ofTiles = SharedFloats(sum.ofTiles);
  uint tiles = max(sum.rows.tileCount, 1u);
  if (gl_LocalInvocationID.x == 0u) ofTiles.at[tile] = ofTile;
  if (!isLastGroup(sum.arrivals, tiles)) return;
  float total = 0.0f;
  FOR_THREADS(other, 0u, tiles) total += ofTiles.at[other];
  total = sumInGroup(total);
  if (gl_LocalInvocationID.x == 0u) sum.result.at[0] = total;
}

// Sums `term`, an expression of `item`, over the items of a tile.
#define SUM_OVER_TILE(term, sum, tile)                \
  {                                                   \
    uvec2 items = itemsOfTile(sum.rows, tile);        \
    float part = 0.0f;                                \
    FOR_THREADS(item, items.x, items.y) part += term; \
    addToSum(sum, tile, part);                        \
  }

void sumTiles(SumTilesArgs args, uint tile) { SUM_OVER_TILE(args.terms.at[item], args.sum, tile); }
