#pragma once

#include <vector>

#include "device/device.h"
#include "grid/tile_table.h"
#include "surface/field.h"

namespace meniscus {

/// A copy on the host of as much of a field as `fieldAt` and its gradients read.
class HostField {
 public:
  HostField(Device& device, const Field& field)
      : slots_(device.download(field.slots, field.brickCount + 1)),
        isFull_(device.download(field.isFull, field.brickCount)),
        nodes_(device.download(field.nodes, std::size_t{slots_.back()} * brickNodes)),
        entries_(device.download(field.map.entries, entriesOf(field.map))),
        corners_(device.download(field.map.corners, field.brickCount / 8)),
        view_(field) {
    view_.slots = {slots_.data()};
    view_.isFull = {isFull_.data()};
    view_.nodes = {nodes_.data()};
    view_.masks = view_.crossed = {};
    view_.map.entries = {entries_.data()};
    view_.map.corners = {corners_.data()};
  }
  HostField(const HostField&) = delete;
  HostField& operator=(const HostField&) = delete;

  const Field& view() const { return view_; }
  const std::vector<float>& nodes() const { return nodes_; }

 private:
  std::vector<uint> slots_;
  std::vector<uint> isFull_;
  std::vector<float> nodes_;
  std::vector<TileEntry> entries_;
  std::vector<ivec3> corners_;
  Field view_;
};

}  // namespace meniscus
