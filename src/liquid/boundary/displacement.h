// Makes room for solids that come, go or jump between steps, with no splash and no change of volume.
//
// Particles that a solid now buries are spread thinly through the liquid that they were joined to. A hole
// that a solid has left under the level is filled with particles drawn as thinly from the liquid around it.
// The density projection (density_kernels.h) then moves the level, and it changes no velocity.
#pragma once

#include <vector>

#include "liquid/boundary/cut_fields.h"
#include "liquid/particles/particle_store.h"

namespace meniscus {

struct Relocation;

class Displacement {
 public:
  /// Those that had nowhere to go, since a solid has buried a whole body of liquid.
  struct Lost {
    uint particles = 0;
    std::uint64_t volume = 0;  ///< In the ledger's units.
  };

  /// Before the cells are cut again. `particles` must outlive this.
  Displacement(Device& device, const Tiles& tiles, const CutFields& cut, Floats fraction,
               const ParticleStore& particles);

  /// After, and once the particles are reopened. It changes the moved set.
  Lost apply(const CutFields& cut, vec3 gravity);

 private:
  struct Cuts {
    std::vector<uint> sites;  ///< Empty without solids.
    std::vector<float> openAreas;
  };
  /// A cell's index times eight, plus the site's number.
  using Site = uint;

  Cuts read(const CutFields& cut) const;
  uint openSitesOf(const Cuts& cuts, uint cell) const;
  vec3 positionOf(Site site) const { return siteOf(cellAt(grid_, site / 8), int(site % 8)); }
  ParticleRange particlesOf(uint cell) const;
  float shareOf(uint particle) const { return shares_.empty() ? 1 : shares_[particle]; }

  /// The particles in the sites that have closed in these cells.
  std::vector<uint> buriedIn(const std::vector<uint>& cells) const;
  /// Of the sites that have opened in these cells, each level layer that has liquid all round it.
  std::vector<Site> holesIn(const std::vector<uint>& cells, int upAxis);
  /// At least `wanted` if there are so many: the particles of unchanged cells, from the nearest by way of
  /// open faces.
  std::vector<std::pair<uint, bool>> particlesAround(std::vector<uint> cells, const Cuts& cuts,
                                                     std::size_t wanted) const;
  void spread(const std::vector<uint>& cells, std::vector<Relocation>& relocations, Lost& lost) const;
  void fill(const std::vector<Site>& holes, std::vector<Relocation>& relocations) const;

  Device* device_;
  const ParticleStore* particles_;
  Grid grid_;
  std::vector<uint> slots_;
  Bounds walls_;
  std::vector<float> fractions_;
  Cuts before_;
  Cuts after_;
  std::vector<uint> firstBins_;
  std::vector<uint> starts_;
  std::vector<float> shares_;
};

}  // namespace meniscus
