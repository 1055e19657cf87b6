#pragma once

#include <cstdint>

#include "grid/grid.h"
#include "liquid/volume_units.h"

namespace meniscus {

/// Where all the liquid since time 0 has come from and gone, in the units of volume_units.h.
struct VolumeLedger {
  std::uint64_t filled = 0;
  std::uint64_t emitted = 0;
  std::uint64_t drained = 0;  ///< By drains and open sides.

  /// Exactly what the particles hold.
  std::uint64_t stored() const { return filled + emitted - drained; }

  static double inParticles(std::uint64_t units) { return double(units) / unitsPerParticle; }
};

}  // namespace meniscus
