#pragma once

#include "core/vectors.h"
#include "geometry/bounds.h"
#include "meniscus/scene.h"

namespace meniscus {

/// In cells, for a domain whose origin is a whole number of them: see CompiledScene. A side that is a
/// whole number of cells but for rounding becomes exactly that.
inline Bounds boundsOf(const Domain& domain) {
  const glm::dvec3 low = round(toVector(domain.origin) / domain.cell);
  const glm::dvec3 size = toVector(domain.size) / domain.cell;
  return {low, low + mix(size, round(size), lessThan(abs(size - round(size)), glm::dvec3(1e-3)))};
}

}  // namespace meniscus
