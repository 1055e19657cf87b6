// The bodies of the scan kernels in primitive_kernels.h. A workgroup is treated as 8 rows of 8.

const uint rowLength = 8u;
const uint valuesPerThread = 8u;
const uint valuesPerTile = valuesPerThread * workgroupSize;

shared uint threadSums[workgroupSize];
shared uint rowSums[rowLength];

struct Chunks {
  uint items;
  uint size;
  uint count;  ///< At least 1, so that an empty input still gets its result.
};

Chunks chunksOf(DispatchRange range) {
  uint items = endOfDispatch(range);
  uint size = max(leastChunk, (items / mostChunks / valuesPerTile + 1u) * valuesPerTile);
  return Chunks(items, size, (max(items, 1u) - 1u) / size + 1u);
}

uint endOfChunk(Chunks chunks, uint chunk) { return min((chunk + 1u) * chunks.size, chunks.items); }

/// The sum over the threads before this one, and over all of them.
uvec2 scanWorkgroup(uint value) {
  uint thread = gl_LocalInvocationID.x;
  barrier();
  threadSums[thread] = value;
  barrier();
  uint inRow = 0u;
  uint beforeInRow = 0u;
  for (uint column = 0u; column < rowLength; ++column) {
    if (column == thread % rowLength) beforeInRow = inRow;
    inRow += threadSums[thread - thread % rowLength + column];
  }
  if (thread % rowLength == 0u) rowSums[thread / rowLength] = inRow;
  barrier();
  uvec2 sums = uvec2(0u);
  for (uint row = 0u; row < rowLength; ++row) {
    if (row == thread / rowLength) sums.x = sums.y + beforeInRow;
    sums.y += rowSums[row];
  }
  return sums;
}

uint sumInWorkgroup(Uints values, uint begin, uint end) {
  uint sum = 0u;
  for (uint i = begin + gl_LocalInvocationID.x; i < end; i += workgroupSize) sum += values.at[i];
  return scanWorkgroup(sum).y;
}

void totalChunks(TotalChunksArgs args, uint item) {
  Chunks chunks = chunksOf(args.range);
  for (uint chunk = gl_WorkGroupID.x; chunk + 1u < chunks.count; chunk += gl_NumWorkGroups.x) {
    uint total = sumInWorkgroup(args.values, chunk * chunks.size, endOfChunk(chunks, chunk));
    if (gl_LocalInvocationID.x == 0u) args.totals.at[chunk] = total;
  }
}

/// Returns `carried` plus the sum of the values.
uint scanInWorkgroup(Uints values, Uints sums, uint begin, uint end, uint carried) {
  for (uint tile = begin; tile < end; tile += valuesPerTile) {
    uint first = tile + valuesPerThread * gl_LocalInvocationID.x;
    uint before[valuesPerThread];
    uint sum = 0u;
    for (uint i = 0u; i < valuesPerThread; ++i) {
      before[i] = sum;
      if (first + i < end) sum += values.at[first + i];
    }
    uvec2 inTile = scanWorkgroup(sum);
    for (uint i = 0u; i < valuesPerThread; ++i) {
      if (first + i < end) sums.at[first + i] = carried + inTile.x + before[i];
    }
    carried += inTile.y;
  }
  return carried;
}

void scanChunks(ScanChunksArgs args, uint item) {
  Chunks chunks = chunksOf(args.range);
  for (uint chunk = gl_WorkGroupID.x; chunk < chunks.count; chunk += gl_NumWorkGroups.x) {
    uint before = sumInWorkgroup(args.totals, 0u, chunk);
    uint total =
        scanInWorkgroup(args.values, args.sums, chunk * chunks.size, endOfChunk(chunks, chunk), before);
    if (chunk + 1u == chunks.count && gl_LocalInvocationID.x == 0u) args.sums.at[chunks.items] = total;
  }
}
