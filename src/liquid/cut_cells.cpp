#include "liquid/cut_cells.h"

#include "liquid/cut_cell_kernels.h"
#include "liquid/grid_layout.h"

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
      solidDistance_(allocateField(device, grid, min(container.solids.count, 1u))),
      nearestSolid_(device.allocate<uint>(solidDistance_.size())),
      isSolidMoving_(device.store(isSolidMoving)),
      sites_(device.allocate<uint>(grid.fieldSize)),
      weightOfSites_(device.store(weightsOfSites())),
      fields_{grid, container, openArea_, openShare_, solidDistance_, nearestSolid_, sites_, weightOfSites_} {
  update({{grid.low, grid.size}});
  if (container.solids.count > 0) return;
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
    device_->run(CutCellsArgs{fields_, isSolidMoving_, region}, volumeOf(region.size));
  }
  for (const CellRegion& region : regions) {
    device_->run(MeasureOpenShareArgs{fields_, region}, volumeOf(region.size));
  }
  for (const CellRegion& region : regions)
    device_->run(CloseCrevicesArgs{fields_, region}, volumeOf(region.size));
}

}  // namespace meniscus
