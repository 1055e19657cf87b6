// Passes over the streams of an AttributeTable, whatever their words mean.
#ifndef MENISCUS_LIQUID_PARTICLES_ATTRIBUTE_KERNELS_H
#define MENISCUS_LIQUID_PARTICLES_ATTRIBUTE_KERNELS_H

#include "kernel/address_buffer.h"

BEGIN_KERNELS

struct StreamGroup {
  Uints first;
  Uints second;
  Uints third;
  uint count;
  uint unused;
};

inline Uints streamIn(IN(StreamGroup) group, int number) {
  if (number == 0) return group.first;
  if (number == 1) return group.second;
  return group.third;
}

struct GatherStreamsArgs {
  StreamGroup sources;
  Uints targets;
  Uints order;
  uint stride;
};

inline void gatherStreams(IN(GatherStreamsArgs) args, uint particle) {
  uint from = args.order.at[particle];
  UNROLL for (int stream = 0; stream < 3; ++stream) {
    if (uint(stream) < args.sources.count)
      args.targets.at[uint(stream) * args.stride + particle] = streamIn(args.sources, stream).at[from];
  }
}
SIMD_KERNEL(gatherStreams, GatherStreamsArgs, 2)

struct ReturnStreamsArgs {
  StreamGroup targets;
  Uints sources;
  uint stride;
};

inline void returnStreams(IN(ReturnStreamsArgs) args, uint particle) {
  UNROLL for (int stream = 0; stream < 3; ++stream) {
    if (uint(stream) < args.targets.count)
      streamIn(args.targets, stream).at[particle] = args.sources.at[uint(stream) * args.stride + particle];
  }
}
SIMD_KERNEL(returnStreams, ReturnStreamsArgs, 1)

struct StreamPair {
  Uints source;
  Uints target;
};
ADDRESS_BUFFER(StreamPairs, StreamPair)

/// For a kernel that gathers every stream beside its other work.
struct Permutation {
  StreamPairs streams;
  uint count;
  uint unused;
};

struct GatherTriplesArgs {
  Uints source;
  Uints target;
  Uints order;
};

inline void gatherTriples(IN(GatherTriplesArgs) args, uint particle) {
  uint from = args.order.at[particle];
  UNROLL for (uint word = 0u; word < 3u; ++word) args.target.at[3u * particle + word] =
      args.source.at[3u * from + word];
}
KERNEL(gatherTriples, GatherTriplesArgs, 2)

struct FillStreamArgs {
  Uints stream;
  uint first;
  uint word;
};

inline void fillStream(IN(FillStreamArgs) args, uint item) { args.stream.at[args.first + item] = args.word; }
KERNEL(fillStream, FillStreamArgs, 1)

END_KERNELS

#endif
