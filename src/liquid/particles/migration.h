// Hands particles, of the liquid or of whitewater, to the ranks whose columns they have entered.
#pragma once

#include "grid/tiles.h"
#include "liquid/particles/particles.h"

namespace meniscus {

class Migration {
 public:
  explicit Migration(Device& device) : device_(&device), exchange_(device) {}

  PlacesByRank findLeavers(const Particles& particles, uint count, const Tiles& tiles);

  /// Makes a record for each, in which the caller may fill the first `headWords`.
  void pack(const PlacesByRank& leavers, const std::vector<PlacedWords>& arrays, uint headWords = 0);
  const Route& leavers() const { return route_; }
  /// Those that are to go, and after `trade` those that have come.
  Uints records() const { return records_; }
  uint recordWords() const { return recordWords_; }

  /// Returns how many have come.
  uint trade();
  void unpack(const std::vector<PlacedWords>& arrays, const std::vector<uint>& places);

 private:
  Device* device_;
  Buffer<uint> ownersOfSlots_;
  Buffer<uint> found_;
  Route route_;
  Exchange exchange_;
  Uints records_;
  uint headWords_ = 0;
  uint recordWords_ = 0;
};

}  // namespace meniscus
