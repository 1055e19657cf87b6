// Passes over the streams of an AttributeTable, whatever their words mean.
#ifndef MENISCUS_LIQUID_PARTICLES_ATTRIBUTE_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_ATTRIBUTE_KERNELS_H

#include "kernel/address_buffer.h"

BEGIN_KERNELS

struct StreamPair {
  Uints source;
  Uints target;
};
ADDRESS_BUFFER(StreamPairs, StreamPair)

struct PermuteStreamsArgs {
  StreamPairs streams;
  Uints order;
  uint streamCount;
};

inline void permuteStreams(IN(PermuteStreamsArgs) args, uint particle) {
  uint from = args.order.at[particle];
  for (uint stream = 0u; stream < args.streamCount; ++stream) {
    // lavapipe 26 goes round a loop once more with its lanes off, and follows the addresses that it reads
    // there.
    StreamPair pair = args.streams.at[min(stream, args.streamCount - 1u)];
    pair.target.at[particle] = pair.source.at[from];
  }
}
SIMD_KERNEL(permuteStreams, PermuteStreamsArgs, 3)

struct FillStreamArgs {
  Uints stream;
  uint first;
  uint word;
};

inline void fillStream(IN(FillStreamArgs) args, uint item) { args.stream.at[args.first + item] = args.word; }
KERNEL(fillStream, FillStreamArgs, 1)

END_KERNELS

#endif
