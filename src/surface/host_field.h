#pragma once

#include <vector>

#include "device/device.h"
#include "grid/grid_layout.h"
#include "surface/field.h"

namespace meniscus {

/// A copy on the host of as much of a field as `fieldAt` and its gradients read.
class HostField {
 public:
  HostField(Device& device, const Field& field)
      : slots_(device.download(field.slots, volumeOf(field.bricks) + 1)),
        isFull_(device.download(field.isFull, volumeOf(field.bricks))),
        nodes_(device.download(field.nodes, std::size_t{slots_.back()} * brickNodes)),
        view_{.slots = {slots_.data()},
              .isFull = {isFull_.data()},
              .nodes = {nodes_.data()},
              .bricks = field.bricks} {}
  HostField(const HostField&) = delete;
  HostField& operator=(const HostField&) = delete;

  const Field& view() const { return view_; }
  const std::vector<float>& nodes() const { return nodes_; }

  /// A brick beyond the field counts as the nearest within it.
  bool isAllAir(ivec3 brick) const {
    const uint number = numberInBox(view_.bricks, clamp(brick, ivec3(0), view_.bricks - 1));
    return slots_[number] == slots_[number + 1] && isFull_[number] == 0;
  }

 private:
  std::vector<uint> slots_;
  std::vector<uint> isFull_;
  std::vector<float> nodes_;
  Field view_;
};

}  // namespace meniscus
