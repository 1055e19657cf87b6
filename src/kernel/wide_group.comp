// Loops, sums and scans over a wide workgroup. All its threads must come to each together.

// clang-format off
#define FOR_THREADS(item, first, end) for (uint item = (first) + gl_LocalInvocationID.x; item < (end); item += gl_WorkGroupSize.x)
// clang-format on

// In a chain: waits until all threads can see what the others wrote.
#define END_OF_PASS      \
  memoryBarrierBuffer(); \
  barrier()

// In a chain: calls `body(args, item)` for `count` items.
#define CHAIN_PASS(count, body, args)            \
  FOR_THREADS(item, 0u, count) body(args, item); \
  END_OF_PASS

const uint runsInGroup = 16u;
shared uint wordOfThread[widestWorkgroup];
shared uint wordOfRun[runsInGroup];

/// In a fixed order. Every thread gets it.
float sumInGroup(float value) {
  uint thread = gl_LocalInvocationID.x;
  wordOfThread[thread] = floatBitsToUint(value);
  barrier();
  if (thread < runsInGroup) {
    float ofRun = 0.0f;
    for (uint other = thread; other < gl_WorkGroupSize.x; other += runsInGroup)
      ofRun += uintBitsToFloat(wordOfThread[other]);
    wordOfRun[thread] = floatBitsToUint(ofRun);
  }
  barrier();
  float sum = 0.0f;
  UNROLL for (uint run = 0u; run < runsInGroup; ++run) sum += uintBitsToFloat(wordOfRun[run]);
  return sum;
}

shared bool isLastToArrive;

/// Each of `groups` workgroups calls it once. It is true in the last to come, which can read what the first
/// thread of every other wrote before to a coherent buffer. `arrivals` is zero between dispatches.
bool isLastGroup(Uints arrivals, uint groups) {
  if (gl_LocalInvocationID.x == 0u) {
    memoryBarrierBuffer();
    isLastToArrive = atomicAdd(arrivals.at[0], 1u) + 1u == groups;
    if (isLastToArrive) atomicExchange(arrivals.at[0], 0u);
    memoryBarrierBuffer();
  }
  barrier();
  bool isLast = isLastToArrive;
  barrier();
  return isLast;
}

/// In a chain: as Device::scan, in place, of `count` values from `first` on.
void scanInGroup(Uints values, uint first, uint count) {
  uint thread = gl_LocalInvocationID.x;
  uint each = (count + gl_WorkGroupSize.x - 1u) / gl_WorkGroupSize.x;
  uint end = first + min((thread + 1u) * each, count);
  uint sum = 0u;
  for (uint i = first + thread * each; i < end; ++i) sum += values.at[i];
  wordOfThread[thread] = sum;
  barrier();

  uint runLength = gl_WorkGroupSize.x / runsInGroup;
  uint before = 0u;
  for (uint other = thread - thread % runLength; other < thread; ++other) before += wordOfThread[other];
  if ((thread + 1u) % runLength == 0u) wordOfRun[thread / runLength] = before + sum;
  barrier();

  for (uint run = 0u; run < thread / runLength; ++run) before += wordOfRun[run];
  for (uint i = first + thread * each; i < end; ++i) {
    uint value = values.at[i];
    values.at[i] = before;
    before += value;
  }
  if (thread + 1u == gl_WorkGroupSize.x) values.at[first + count] = before;
  END_OF_PASS;
}
