// Loops over the workers that WithWorkerPool has given the calling thread. Without any, or nested, they are
// serial.
#pragma once

#include "kernel/dialect.h"

namespace meniscus {

using RangeBody = void (*)(const void* context, uint begin, uint end);

/// Calls `body` on ranges that cover [0, count) once. The cuts vary, so results must not depend on them.
void parallelRanges(uint count, uint nanosecondsPerItem, const void* context, RangeBody body);

template <class Body>
void parallelRanges(uint count, uint nanosecondsPerItem, const Body& body) {
  parallelRanges(count, nanosecondsPerItem, &body, [](const void* context, uint begin, uint end) {
    (*static_cast<const Body*>(context))(begin, end);
  });
}

uint threadCount();

/// Whether the schedules that are written for it may run; see avx512.h.
bool usesAvx512();

}  // namespace meniscus
