#include "liquid/boundary/cut_cells.h"

#include "grid/grid_layout.h"
#include "liquid/boundary/cut_cell_kernels.h"

namespace meniscus {
namespace {

std::vector<float> weightsOfSites() {
  const ivec3 neighbourhood(5);
  std::vector<float> weights;
  for (uint neighbour = 0; neighbour < volumeOf(neighbourhood); ++neighbour) {
    const std::size_t first = weights.size();
    weights.push_back(0);
    // Each site doubles the table: the sets without it, and then the same sets with it.
    for (int site = 0; site < 8; ++site) {
      const float weight = fractionWeight(siteOf(cellOfBox(neighbourhood, neighbour) - 2, site) - 0.5f);
      for (int sites = 0; sites < 1 << site; ++sites) weights.push_back(weights[first + sites] + weight);
    }
  }
  return weights;
}

}  // namespace

CutCells::CutCells(Device& device, const Grid& grid, const Container& container,
                   const std::vector<uint>& isSolidMoving)
    : device_(&device),
      openArea_(allocateField(device, grid, 3)),
      openShare_(allocateField(device, grid)),
      solidDistance_(allocateField(device, grid, min(colliderCount(container.colliders), 1u))),
      nearestSolid_(device.allocate<uint>(solidDistance_.size())),
      isSolidMoving_(device.store(isSolidMoving)),
      sites_(device.allocate<uint>(grid.fieldSize)),
      weightOfSites_(device.store(weightsOfSites())),
      fields_{grid, container, openArea_, openShare_, solidDistance_, nearestSolid_, sites_, weightOfSites_} {
}

void CutCells::cover(const CellRegion& wanted) {
  const CellRegion target = inWholeRows(fields_.grid, mergeRegions(covered_, wanted));
  if (volumeOf(covered_.size) == 0) update({covered_ = target});
  for (int axis = 0; axis < 3; ++axis) {
    // Each new slab takes in the cells at the old edge, which lacked their neighbours.
    const auto cutSlab = [&](int from, int to) {
      CellRegion slab = covered_;
      slab.low[axis] = max(from, target.low[axis]);
      slab.size[axis] = min(to, target.low[axis] + target.size[axis]) - slab.low[axis];
      update({slab});
    };
    const int low = covered_.low[axis];
    const int end = low + covered_.size[axis];
    if (target.low[axis] < low) cutSlab(target.low[axis], low + cutEdge);
    if (target.low[axis] + target.size[axis] > end)
      cutSlab(end - cutEdge, target.low[axis] + target.size[axis]);
    covered_.low[axis] = target.low[axis];
    covered_.size[axis] = target.size[axis];
  }
  if (covered_.size != fields_.grid.size || colliderCount(fields_.container.colliders) > 0) return;
  sites_ = {};
  fields_.sites = {};
}

CellRegion CutCells::regionAround(const Bounds& bounds, float margin) const {
  const vec3 first(fields_.grid.low);
  const vec3 end(fields_.grid.low + fields_.grid.size);
  const ivec3 low(floor(clamp(bounds.low - margin, first, end)));
  return {low, max(ivec3(ceil(clamp(bounds.high + margin, first, end))) - low, 0)};
}

void CutCells::update(const std::vector<CellRegion>& regions) {
  for (const CellRegion& region : regions) {
    device_->run(CutCellsArgs{.cut = fields_, .isSolidMoving = isSolidMoving_, .region = region},
                 volumeOf(region.size));
  }
  for (const CellRegion& region : regions) {
    device_->run(MeasureOpenShareArgs{.cut = fields_, .region = region}, volumeOf(region.size));
  }
  for (const CellRegion& region : regions)
    device_->run(CloseCrevicesArgs{.cut = fields_, .region = region}, volumeOf(region.size));
}

}  // namespace meniscus
