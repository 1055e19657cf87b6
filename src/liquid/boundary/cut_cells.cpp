#include "liquid/boundary/cut_cells.h"

#include "grid/grid_layout.h"
#include "liquid/boundary/cut_cell_kernels.h"
#include "liquid/boundary/recut_kernels.h"
#include "liquid/thin_walls/link_kernels.h"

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

/// One more on each side, for the cells beyond the walls.
ivec3 bricksAround(vec3 extent) { return (cellsCovering(extent) + brickSide - 1) / brickSide + 2; }

}  // namespace

CutCells::CutCells(Device& device, const Grid& grid, const Container& container, bool hasThinWalls)
    : device_(&device),
      openArea_(allocateField(device, grid, 3)),
      openShare_(allocateField(device, grid)),
      weightOfSites_(device.store(weightsOfSites())),
      sites_(device.allocate<uint>(grid.fieldSize)),
      regions_(device.allocate<CellRegion>(colliderCount(container.colliders))),
      chosenBricks_(device, regions_.size() > 0 ? volumeOf(bricksAround(container.extent)) : 0),
      fields_{grid, container, openArea_, openShare_, weightOfSites_, sites_} {
  if (regions_.size() == 0) return;
  const std::size_t field = grid.fieldSize;
  distances_ = allocateField(device, grid, hasThinWalls ? 8 : 1);
  words_ = device.allocate<uint>(field * (hasThinWalls ? 13 : 8));
  brickStates_ = device.allocate<uint>(chosenBricks_.capacity());
  fields_.solidDistance = distances_;
  fields_.siteDetails = words_;
  fields_.nearestSolid = words_.from(4 * field);
  fields_.faceOwner = words_.from(5 * field);
  fields_.bricks = {brickStates_, bricksAround(container.extent)};
  if (!hasThinWalls) return;
  fields_.thin = {.flags = words_.from(8 * field),
                  .hidden = words_.from(9 * field),
                  .anchor = distances_.from(field),
                  .distance = distances_.from(4 * field),
                  .normal = distances_.from(5 * field),
                  .exist = 1};
}

void CutCells::cover(const CellRegion& wanted) {
  const CellRegion target = inWholeRows(fields_.grid, mergeRegions(covered_, wanted));
  if (volumeOf(covered_.size) == 0) cut(covered_ = target);
  for (int axis = 0; axis < 3; ++axis) {
    // Each new slab takes in the cells at the old edge, which lacked their neighbours.
    const auto cutSlab = [&](int from, int to) {
      CellRegion slab = covered_;
      slab.low[axis] = max(from, target.low[axis]);
      slab.size[axis] = min(to, target.low[axis] + target.size[axis]) - slab.low[axis];
      cut(slab);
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

void CutCells::update(const std::vector<CellRegion>& regions, const Bins& bins, const CellRegion& enclosing) {
  device_->upload(regions_.from(0), regions);
  device_->run(MarkChangedBricksArgs{.bricks = fields_.bricks, .regions = regions_}, regions.size());
  chosenBricks_.clearMarks();
  device_->run(
      ChooseBricksToCutArgs{
          .bricks = fields_.bricks, .bins = bins, .marks = chosenBricks_.marks(), .enclosing = enclosing},
      chosenBricks_.capacity());
  chosenBricks_.compact();
  cut({.bricks = chosenBricks_.members(), .region = covered_, .hasBricks = 1},
      chosenBricks_.count(brickCells));
}

void CutCells::cut(const CellRegion& region) { cut({.region = region}, volumeOf(region.size)); }

void CutCells::cut(const CutRange& range, Count cells) {
  device_->run(CutCellsArgs{.cut = fields_, .range = range}, cells);
  if (fields_.thin.exist != 0) {
    device_->run(PlaceAnchorsArgs{.cut = fields_, .range = range}, cells);
    device_->run(CutLinksArgs{.cut = fields_, .range = range}, cells);
    device_->run(KeepLinksArgs{.cut = fields_, .range = range}, cells);
    device_->run(FindHiddenCellsArgs{.cut = fields_, .range = range}, cells);
  }
  device_->run(MeasureOpenShareArgs{.cut = fields_, .range = range}, cells);
  device_->run(CloseCrevicesArgs{.cut = fields_, .range = range}, cells);
}

}  // namespace meniscus
