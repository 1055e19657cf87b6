// Grids of photons that cover what can refract or mirror a lamp's light, and little else. Lengths are in
// cells.
#pragma once

#include <vector>

#include "geometry/bounds.h"
#include "render/caustics/aperture.h"

namespace meniscus {

struct Targets {
  std::vector<Bounds> refractors;
  Bounds everything;  ///< Sunlight starts from beyond it.
};

struct PhotonBatch {
  Aperture aperture;
  float share;  ///< Of the lamp's light.
};

/// Photons land about `gap` apart. A lamp so large that it blurs its caustics by more shines from several
/// points. `shift`, from 0 to 1, moves parallel grids by a part of the gap.
std::vector<PhotonBatch> aimPhotons(const Lamp& lamp, const Targets& targets, float gap, vec2 shift);

/// At least the power that a volley carries, in its brightest colour.
double powerBound(const Lamp& lamp, const PhotonBatch& batch);

}  // namespace meniscus
