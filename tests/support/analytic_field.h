// Writes a known function into the liquid's field.
#pragma once

#include <functional>
#include <vector>

#include "surface/host_field.h"
#include "surface/surface_field.h"

namespace meniscus::test {

/// Of a point in solver cells; negative in the liquid.
using FieldFunction = std::function<float(vec3)>;

/// Bricks far from the surface get no nodes, as after reconstruction.
inline void writeField(Device& device, SurfaceField& surface, const FieldFunction& function) {
  const CellRegion box = tilesOf(
      {cellsPerBrick * surface.view().low, cellsPerBrick * (surface.view().high - surface.view().low)});
  std::vector<ivec3> tiles(volumeOf(box.size));
  for (uint i = 0; i < tiles.size(); ++i) tiles[i] = box.low + cellOfBox(box.size, i);
  putInOrder(tiles);
  surface.layOut(tiles);
  const Field field = surface.view();
  const HostField host(device, field);
  std::vector<uint> marks;
  std::vector<uint> isFull;
  std::vector<float> nodes;
  for (uint brick = 0; brick < field.brickCount; ++brick) {
    std::vector<float> values(brickNodes, 2 * plainValue);
    for (uint node = 0; node < brickNodes && isBrickInDomain(host.view(), brick); ++node) {
      const ivec3 place =
          placeOfBrick(host.view(), brick) * brickSide + cellOfBox(ivec3(brickNodeSide), node);
      values[node] = function(vec3(place) / nodesPerCell);
    }
    const auto [least, most] = std::ranges::minmax(values);
    isFull.push_back(most < -plainValue);
    marks.push_back(least <= plainValue && most >= -plainValue);
    if (marks.back() != 0) nodes.insert(nodes.end(), values.begin(), values.end());
  }
  device.upload(surface.detailedBricks().marks(), marks);
  surface.detailedBricks().compact();
  device.upload(field.isFull, isFull);
  device.upload(field.nodes, nodes);
  surface.findCrossings();
}

}  // namespace meniscus::test
