#pragma once

#include "liquid/air/labelling.h"

namespace meniscus {

/// The parts of the container that the atmosphere cannot reach. More may be forced into one than it holds,
/// and one with no air has a singular pressure equation.
class SealedRooms {
 public:
  SealedRooms(Device& device, const Tiles& tiles);

  /// `density` is the fraction as measured, and `fraction` as the pressure equation has it.
  void find(const CutFields& cut, Floats density, Floats fraction, const Enclosure& enclosure);
  /// In a room where nothing can give way, the equation has an answer only if its right side sums to zero,
  /// and then
  /// only up to a constant. This spreads whatever is forced in, and keeps the guess's mean within
  /// `usualPressure`.
  void balance(Floats rightSide, Floats guess, float usualPressure) const;

  /// Whether a solid is pressing liquid into too little room.
  Readback<uint> isAnyCrushed() const;
  Readback<uint> areFull(const std::vector<vec3>& points);

  void readBackSize() { labelling_.readBackSize(); }

 private:
  Device* device_;
  Labelling labelling_;
  bool mayExist_ = false;
  TileArray states_;
  Buffer<uint> isCrushed_;
  Buffer<vec3> points_;
  Buffer<uint> areFull_;
};

}  // namespace meniscus
