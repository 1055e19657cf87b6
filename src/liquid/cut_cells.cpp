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

CutCells::CutCells(Device& device, const Grid& grid, const Container& container)
    : openArea(allocateField(device, grid, 3)),
      openShare(allocateField(device, grid)),
      solidDistance(allocateField(device, grid, container.solids.count > 0 ? 1 : 0)) {
  const Buffer<uint> sites = device.allocate<uint>(grid.fieldSize);
  const Buffer<float> weights = device.store(weightsOfSites());
  device.run(CutCellsArgs{grid, container, openArea, solidDistance, sites}, volumeOf(grid.size));
  device.run(MeasureOpenShareArgs{grid, sites, weights, openShare}, volumeOf(grid.size));
}

}  // namespace meniscus
