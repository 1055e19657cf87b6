// Other ranks' particles near a rank's own. They follow those in the sorted set, with bins of their own, so a
// kernel that gathers from neighbouring cells finds them, and one that runs over the count does not.
#pragma once

#include "grid/tiles.h"
#include "liquid/particles/particles.h"

namespace meniscus {

struct GhostRecords;

class GhostParticles {
 public:
  GhostParticles(Device& device, const Tiles& tiles) : device_(&device), tiles_(&tiles), exchange_(device) {}

  /// The slots of the tiles beside the rank's own that hold particles, in the order of their bins.
  const std::vector<uint>& chooseTiles(const std::function<bool(ivec3)>& isWet);
  /// Finds those in reach, which is from a cell to a tile.
  void select(const Bins& bins, Reach reach);
  uint count() const { return receives_.size; }
  /// Once there is room for them. `binStarts` are those of the first of the tiles.
  void fetch(const Bins& bins, GhostRecords ghosts, Uints binStarts, uint firstPlace, uint firstGradient);

  /// Gives them their owners' words of an array by particle.
  void share(Uints words) const;
  /// The same for streams by slot, where particle p has one if `slots[p + 1]` is above `slots[p]`.
  void share(const PlacedWords& array, Uints slots) const;

 private:
  Device* device_;
  const Tiles* tiles_;
  mutable Exchange exchange_;
  std::vector<bool> isWet_;  ///< By slot.
  Exchange::Counts sentTiles_;
  Exchange::Counts ghostTiles_;
  std::vector<uint> slots_;
  Buffer<uint> storedSlots_;
  Buffer<uint> entries_;
  Buffer<uint> sentStarts_;
  Buffer<uint> ghostStarts_;
  uint sentLayers_ = 0;
  uint firstPlace_ = 0;
  Route sends_;
  mutable Route receives_;  ///< Its places are listed when they are needed.
};

}  // namespace meniscus
