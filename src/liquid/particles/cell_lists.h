#pragma once

#include "grid/tiles.h"

namespace meniscus {

struct Links;
struct LocateParticlesArgs;
struct SettleNewcomersArgs;
struct TileBins;

/// Sorts particles on a GPU that is alone; see cell_list_kernels.h.
class CellLists {
 public:
  /// `tiles` must outlive this.
  CellLists(Device& device, const Tiles& tiles);

  /// Starts the lists anew. `next` has a word for each particle, and must last until `order`.
  void locate(const LocateParticlesArgs& pass, uint count, Uints next);
  void settle(const SettleNewcomersArgs& pass, uint count);
  /// After each of those two. Returns where the census now lies.
  Uints count(const TileBins& bins, Uints census);
  /// Does nothing while there are newcomers.
  void order(const TileBins& bins, Uints order) const;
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
