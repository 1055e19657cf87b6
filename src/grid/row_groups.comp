// The bodies of the kernels in row_group_kernels.h.

void commitRows(CommitRowsArgs args, uint only) {
  uint layers = 8u * args.sift.layers.tileCount.at[0];
  if (layers == 0u && gl_LocalInvocationID.x < 2u) args.list.count.at[gl_LocalInvocationID.x] = 0u;
  CHAIN_PASS(layers, siftRows, args.sift);
  scanInGroup(args.sift.layers.starts, layers);
  CHAIN_PASS(layers, listRows, args.list);
}

// clang-format off
layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer SharedFloats { float at[]; };
// clang-format on
shared bool isLastToArrive;

/// Every thread calls it, with its part of the tile's sum.
void addToSum(TileSum sum, uint tile, float part) {
  float ofTile = sumInGroup(part);
  SharedFloats ofTiles = SharedFloats(sum.ofTiles);
  uint tiles = max(sum.rows.tileCount, 1u);
  if (gl_LocalInvocationID.x == 0u) {
    ofTiles.at[tile] = ofTile;
    memoryBarrierBuffer();
    isLastToArrive = atomicAdd(sum.arrivals.at[0], 1u) + 1u == tiles;
    memoryBarrierBuffer();
  }
  barrier();
  if (!isLastToArrive) return;
  float total = 0.0f;
  FOR_THREADS(other, 0u, tiles) total += ofTiles.at[other];
  total = sumInGroup(total);
  if (gl_LocalInvocationID.x == 0u) {
    sum.result.at[0] = total;
    sum.arrivals.at[0] = 0u;
  }
}

// Runs a kernel on the items of a tile, and sums the term that it leaves for each.
#define PASS_AND_SUM(body, args, terms, sum, tile) \
  uvec2 items = itemsOfTile(sum.rows, tile);       \
  float part = 0.0f;                               \
  FOR_THREADS(item, items.x, items.y) {            \
    body(args, item);                              \
    part += terms.at[item];                        \
  }                                                \
  addToSum(sum, tile, part)

void sumTiles(SumTilesArgs args, uint tile) {
  uvec2 items = itemsOfTile(args.sum.rows, tile);
  float part = 0.0f;
  FOR_THREADS(item, items.x, items.y) part += args.terms.at[item];
  addToSum(args.sum, tile, part);
}
