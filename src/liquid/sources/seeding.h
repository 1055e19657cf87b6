#pragma once

#include <optional>
#include "geometry/shape_set.h"
#include "liquid/boundary/shape_bins.h"
#include "liquid/particles/particle_store.h"
#include "liquid/sources/fill_region.h"

namespace meniscus {

/// A FillRegion with the arrays that it points to.
struct BinnedFills {
  BinnedFills(Device& device, const Container& container, const ShapeSet& fills,
              const std::optional<Waves>& sea);

  FillRegion region;
  ShapeBins bins;
};

/// From a sample, a count that `Seeding` all but surely reaches.
std::uint64_t leastSeeds(Device& device, const Container& container, const ShapeSet& fills,
                         const std::optional<Waves>& sea);

/// Counts the particles that fills and a sea make, so that they can be allocated, and then places them.
class Seeding {
 public:
  /// Throws SceneError if the fills cover too many tiles. The arrays of `sea` must outlive this, unchanged.
  Seeding(Device& device, const Container& container, const ShapeSet& fills,
          const std::optional<Waves>& sea = {});

  uint count() const { return count_; }
  bool isAnyPartial() const { return isAnyPartial_; }
  /// Those that get particles, in order.
  const std::vector<ivec3>& tiles() const { return wetTiles_; }
  /// Those that make no particle.
  const std::vector<uint>& idleFills() const { return idleFills_; }
  /// How ranks are to share what `place` makes.
  Bisection bisection(const std::optional<Bounds>& walls) const;
  /// Those of the store's own tiles, into an empty one. With the solver's `walls`, deep particles start
  /// merged.
  void place(ParticleStore& particles, const std::vector<FillSettings>& fills, uint seed = 0,
             const std::optional<Bounds>& walls = {}) const;

 private:
  /// The whole particles in some of the tiles.
  struct Counted {
    std::vector<uint> numbers;  ///< Among `counts_`.
    Buffer<ivec3> tiles;
    Buffer<uint> starts;  ///< By cell.
  };

  /// In the rank's own tiles, and in those within `depth` cells of them.
  Counted countIn(const Bisection& bisection, int depth) const;
  Buffer<uint> mergedStarts(const Counted& whole, const Bounds& walls) const;
  /// Of all the tiles, from each rank's own.
  std::vector<TileLoad> mergeCounts(const Counted& counted, const Buffer<uint>& starts,
                                    const Bisection& bisection) const;

  Device* device_;
  BinnedFills fills_;
  Buffer<uint> flags_;            ///< Whether any particle is partial, and whether each fill is used.
  std::vector<TileLoad> counts_;  ///< In the tiles that fills may touch.
  std::vector<ivec3> wetTiles_;
  Counted counted_;  ///< Kept by a process that is alone.
  uint count_ = 0;
  bool isAnyPartial_ = false;

  std::vector<uint> idleFills_;
};

}  // namespace meniscus
