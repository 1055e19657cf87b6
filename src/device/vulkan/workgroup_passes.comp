// The bodies of the scan and reduce kernels in primitive_kernels.h. A workgroup is treated as 8 rows of 8.

const uint rowLength = 8u;
const uint valuesPerThread = 8u;
const uint valuesPerTile = valuesPerThread * workgroupSize;

shared uint threadSums[workgroupSize];
shared uint rowSums[rowLength];
shared float threadResults[workgroupSize];

struct Chunk {
  uint begin;
  uint end;
  uint chunkCount;  ///< At least 1, so that an empty input still gets its result.
};

Chunk chunkOfWorkgroup(DispatchRange range) {
  uint count = endOfDispatch(range);
  uint size = max(leastChunk, (count / mostChunks / valuesPerTile + 1u) * valuesPerTile);
  uint begin = min(gl_WorkGroupID.x * size, count);
  return Chunk(begin, begin + min(size, count - begin), (max(count, 1u) - 1u) / size + 1u);
}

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
  Chunk chunk = chunkOfWorkgroup(args.range);
  if (gl_WorkGroupID.x + 1u >= chunk.chunkCount) return;
  uint total = sumInWorkgroup(args.values, chunk.begin, chunk.end);
  if (gl_LocalInvocationID.x == 0u) args.totals.at[gl_WorkGroupID.x] = total;
}

void scanChunks(ScanChunksArgs args, uint item) {
  Chunk chunk = chunkOfWorkgroup(args.range);
  if (gl_WorkGroupID.x >= chunk.chunkCount) return;
  uint carried = sumInWorkgroup(args.totals, 0u, gl_WorkGroupID.x);

  for (uint tile = chunk.begin; tile < chunk.end; tile += valuesPerTile) {
    uint first = tile + valuesPerThread * gl_LocalInvocationID.x;
    uint before[valuesPerThread];
    uint sum = 0u;
    for (uint i = 0u; i < valuesPerThread; ++i) {
      before[i] = sum;
      if (first + i < chunk.end) sum += args.values.at[first + i];
    }
    uvec2 sums = scanWorkgroup(sum);
    for (uint i = 0u; i < valuesPerThread; ++i) {
      if (first + i < chunk.end) args.sums.at[first + i] = carried + sums.x + before[i];
    }
    carried += sums.y;
  }
  if (gl_WorkGroupID.x + 1u == chunk.chunkCount && gl_LocalInvocationID.x == 0u)
    args.sums.at[chunk.end] = carried;
}

float combine(uint maximum, float a, float b) {
  precise float sum = a + b;
  return maximum == 0u ? sum : a < b ? b : a;
}

void reduceChunks(ReduceChunksArgs args, uint item) {
  Chunk chunk = chunkOfWorkgroup(args.range);
  if (gl_WorkGroupID.x >= chunk.chunkCount) return;
  uint end = args.ofResults != 0u ? chunk.chunkCount : chunk.end;
  uint thread = gl_LocalInvocationID.x;

  float result = args.maximum != 0u ? -farAway : 0.0f;
  for (uint i = chunk.begin + thread; i < end; i += workgroupSize) {
    result = combine(args.maximum, result, args.values.at[i]);
  }
  threadResults[thread] = result;
  barrier();
  if (thread < rowLength) {
    for (uint row = 1u; row < rowLength; ++row) {
      result = combine(args.maximum, result, threadResults[row * rowLength + thread]);
    }
    threadResults[thread] = result;
  }
  barrier();
  if (thread == 0u) {
    for (uint column = 1u; column < rowLength; ++column)
      result = combine(args.maximum, result, threadResults[column]);
    args.results.at[gl_WorkGroupID.x] = result;
  }
}
