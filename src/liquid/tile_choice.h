// Which tiles a step needs. It depends on the particles and the solids' poses alone, and not on the steps
// before, so a restored world has the same.
#pragma once

#include <span>

#include "geometry/shape_data.h"
#include "liquid/boundary/container.h"
#include "liquid/particles/particle_store.h"

namespace meniscus {

struct TileNeeds {
  /// Around a particle: half a tile, which holds the transfers' and the surface's stencils, or else a whole
  /// one.
  bool hasWideHalo = false;
  /// Where there is no tile, there is the atmosphere. So this adds the tiles that may hold trapped air: those
  /// of solids that the liquid touches, and those that liquid and solids shut off from above.
  bool holdsAir = false;
};

/// In order. `present` only speeds it up.
std::vector<ivec3> chooseTiles(std::span<const WetTile> wet, std::span<const PlacedShape> solids,
                               const Container& container, TileNeeds needs, const TileTable& present);

}  // namespace meniscus
