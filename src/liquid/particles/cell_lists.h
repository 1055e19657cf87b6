#pragma once

#include "grid/tiles.h"

namespace meniscus {

struct Links;
struct LocateAndLinkArgs;
struct LocateParticlesArgs;
struct SettleNewcomersArgs;
struct TileBins;

/// Sorts particles on a GPU that is alone; see cell_list_kernels.h.
class CellLists {
 public:
  /// `tiles` must outlive this.
  CellLists(Device& device, const Tiles& tiles);

  /// Starts the lists anew, and the census, which is zero unless the last sort was broken off.
  void begin(const Buffer<uint>& census);
  /// The pass for the particles from `first` on. `next` has a word for each particle, and must last until
  /// `order`.
  LocateAndLinkArgs locating(const LocateParticlesArgs& pass, uint first, Uints next);
  void settle(const SettleNewcomersArgs& pass, uint count);
  /// After either pass. Returns where the census now lies.
  Uints count(const TileBins& bins, Uints census);
  /// Does nothing while there are newcomers.
  void order(const TileBins& bins, Uints order, Uints cells) const;
  /// Once an `order` is known to have had none.
  void noteOrdered() { areEmpty_ = true; }

 private:
  Links links() const;

  Device* device_;
  const Tiles* tiles_;
  TileArray heads_;
  Uints next_;
  bool areEmpty_ = true;
  TileArray startsInTile_;
  TileArray totals_;
  TileArray numbers_;
  TileArray report_;
  Buffer<uint> arrivals_;
};

}  // namespace meniscus
