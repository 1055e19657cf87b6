// The body of `p2gIntoTiles` in p2g_tile_kernels.h. A thread has one cell of each layer of the tile in turn.

shared vec2 window[windowFaces];

/// Momentum and weight on the faces that a cell's particles reach.
struct CellSums {
  vec2 at[4][3][3];
};

CellSums sumCell(P2gArgs args, uint bin, ivec3 axes, bool isSorted) {
  CellSums sums;
  UNROLL for (int face = 0; face < 36; ++face) sums.at[face / 9][face / 3 % 3][face % 3] = vec2(0.0f);

  uint stride = args.particles.stride;
  for (uint place = args.bins.starts.at[bin]; place < args.bins.starts.at[bin + 1u]; ++place) {
    uint unsorted = args.order.at[place];
    uint particle = isSorted ? place : unsorted;
    vec3 within;
    vec3 slope = vec3(0.0f);
    UNROLL for (int i = 0; i < 3; ++i) {
      within[i] = fract(args.particles.offset.at[uint(axes[i]) * stride + particle]);
      if (args.hasAffine != 0u)
        slope[i] = args.affine.at[placeOfGradient(stride, unsorted, axes.x) + uint(axes[i])];
    }
    CellWeights weights[3] = {weightsInCell(within.x), weightsInCell(within.y), weightsInCell(within.z)};
    float share = shareOf(args.particles, particle);
    float velocity = args.particles.velocity.at[uint(axes.x) * stride + particle];
    UNROLL for (int face = 0; face < 36; ++face) {
      ivec3 node = ivec3(face / 9, face / 3 % 3, face % 3);
      vec3 offset = vec3(node) - vec3(1.0f, 0.5f, 0.5f) - within;
      float weight =
          share * weights[0].faces[node.x] * weights[1].centres[node.y] * weights[2].centres[node.z];
      sums.at[node.x][node.y][node.z] += weight * vec2(velocity + dot(slope, offset), 1.0f);
    }
  }
  return sums;
}

/// A tile's three workgroups take the streams in turn.
void gatherTile(P2gIntoTilesArgs args, uint number, uint thread) {
  ParticleRange range = particlesInBins(args.transfer.bins, (number / 3u + 1u) * tileCells, tileCells);
  for (uint stream = number % 3u; stream < args.gather.count; stream += 3u) {
    // lavapipe 26 goes round a loop once more with its lanes off, and follows the addresses that it reads
    // there.
    StreamPair pair = args.gather.streams.at[min(stream, args.gather.count - 1u)];
    for (uint place = range.begin + thread; place < range.end; place += workgroupSize)
      pair.target.at[place] = pair.source.at[args.transfer.order.at[place]];
  }
}

void p2gIntoTiles(P2gIntoTilesArgs args, uint item) {
  uint number = item / workgroupSize;
  uint thread = item % workgroupSize;
  bool isSorted = args.gather.count == 0u;
  if (!isSorted) gatherTile(args, number, thread);

  ivec3 axes = componentAxes(int(number % 3u));
  ivec3 binStride = ivec3(1) << 3 * axes;
  for (uint face = thread; face < windowFaces; face += workgroupSize) window[face] = vec2(0.0f);
  barrier();

  for (ivec3 cell = cellOfBox(ivec3(tileSide), thread); cell.z < tileSide; ++cell.z) {
    ivec3 inTile = cell * binStride;
    CellSums sums = sumCell(
        args.transfer, (number / 3u + 1u) * tileCells + uint(inTile.x + inTile.y + inTile.z), axes, isSorted);
    // Between two barriers all threads add at one offset from their cells, and so to different faces.
    UNROLL for (int line = 0; line < 12; ++line) {
      UNROLL for (int k = 0; k < 3; ++k)
          window[numberInBox(windowSize, cell + ivec3(line / 3, line % 3, k))] +=
          sums.at[line / 3][line % 3][k];
      barrier();
    }
  }
  for (uint face = thread; face < windowFaces; face += workgroupSize)
    args.windows.at[number * windowFaces + face] = window[face];
}
