#include "liquid/boundary/cut_cells.h"

#include <algorithm>

#include "liquid/boundary/cut_cell_kernels.h"
#include "liquid/boundary/edit_kernels.h"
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

/// What a cell is given depends on no cell that is further away.
constexpr int cutReach = 4;

/// A bit for each octant of the tile that the cells touch.
uint octantsTouching(ivec3 tile, const CellRegion& cells) {
  uint octants = 0;
  for (int octant = 0; octant < 8; ++octant) {
    const CellRegion box{cornerOfTile(tile) + tileSide / 2 * cornerOfCube(octant), ivec3(tileSide / 2)};
    if (countOf(overlapOf(box, cells)) > 0) octants |= 1u << octant;
  }
  return octants;
}

}  // namespace

CellRegion regionAround(const Container& container, const Bounds& bounds, float margin) {
  const Bounds reached = growBounds(container.domain, cutReach);
  return cellsBetween(clamp(bounds.low - margin, reached.low, reached.high),
                      clamp(bounds.high + margin, reached.low, reached.high));
}

CutCells::CutCells(Device& device, const Tiles& tiles, const Container& container, bool hasThinWalls)
    : device_(&device),
      tiles_(&tiles),
      shares_(tiles.allocateField(4)),
      fields_{.container = container, .thin = {.exist = hasThinWalls}} {
  if (colliderCount(container.colliders) > 0) {
    weightOfSites_ = device.store(weightsOfSites());
    ofSolids_ = tiles.allocateField(hasThinWalls ? 14 : 6);
    fourWords_ = tiles.allocateField(hasThinWalls ? 2 : 1, 4 * tileCells);
  }
  findFields();
}

void CutCells::setColliders(const ColliderSet& colliders, const std::vector<uint>& numbers) {
  fields_.container.colliders = colliders;
  if (std::ranges::all_of(numbers, [next = 0u](uint number) mutable { return number == next++; })) return;
  const Buffer<uint> stored = device_->store(numbers);
  device_->run(RenumberCollidersArgs{.cut = fields_, .numbers = stored, .count = uint(numbers.size())},
               (tiles_->table().slotCount() - 1) * tileCells);
}

void CutCells::findFields() {
  fields_.grid = tiles_->grid();
  fields_.openArea = shares_;
  fields_.openShare = shares_.floats(3);
  fields_.weightOfSites = weightOfSites_;
  fields_.sites = ofSolids_;
  fields_.siteDetails = fourWords_;
  fields_.solidDistance = ofSolids_.floats(1);
  fields_.nearestSolid = ofSolids_.words(2);
  fields_.faceOwner = ofSolids_.words(3);
  if (fields_.thin.exist == 0) return;
  fields_.thin = {.flags = ofSolids_.words(6),
                  .hidden = fourWords_.words(1),
                  .anchor = ofSolids_.floats(7),
                  .distance = ofSolids_.floats(10),
                  .normal = ofSolids_.floats(11),
                  .exist = 1};
}

void CutCells::update(std::span<const ivec3> changes, std::span<const CellRegion> stirred,
                      std::span<const PlacedShape> solids) {
  findFields();
  const TileTable& table = tiles_->table();
  std::vector<uint> chosen(table.slotCount());
  const auto choose = [&](const CellRegion& cells) {
    table.forEachTouching(cells,
                          [&](ivec3 tile, uint slot) { chosen[slot] |= octantsTouching(tile, cells); });
  };
  std::ranges::for_each(stirred, choose);
  for (const ivec3 tile : changes) {
    // Beside solids, the cells around were cut with the tile as it was.
    const CellRegion around{cornerOfTile(tile) - cutReach, ivec3(tileSide + 2 * cutReach)};
    const Bounds near = growBounds({around.low, around.low + around.size}, solidHorizon);
    const bool isNearSolid = std::ranges::any_of(
        solids, [&](const PlacedShape& solid) { return boundsOverlap(solid.bounds, near); });
    choose(isNearSolid ? around : CellRegion{cornerOfTile(tile), ivec3(tileSide)});
  }

  std::vector<uint> octants;
  for (uint slot = 1; slot < chosen.size(); ++slot) {
    for (uint rest = chosen[slot]; rest != 0; rest &= rest - 1)
      octants.push_back(slot * tileCells +
                        numberInBox(ivec3(tileSide), tileSide / 2 * cornerOfCube(findLSB(rest))));
  }
  if (octants.empty()) return;
  device_->replace(octants_, octants);
  cut(octants.size() * tileCells / 8);
}

void CutCells::cut(Count cells) {
  device_->run(CutCellsArgs{.cut = fields_, .octants = octants_}, cells);
  if (fields_.thin.exist != 0) {
    device_->run(PlaceAnchorsArgs{.cut = fields_, .octants = octants_}, cells);
    device_->run(CutLinksArgs{.cut = fields_, .octants = octants_}, cells);
    device_->run(KeepLinksArgs{.cut = fields_, .octants = octants_}, cells);
    device_->run(FindHiddenCellsArgs{.cut = fields_, .octants = octants_}, cells);
  }
  device_->run(MeasureOpenShareArgs{.cut = fields_, .octants = octants_}, cells);
  if (ofSolids_) device_->run(CloseCrevicesArgs{.cut = fields_, .octants = octants_}, cells);
}

}  // namespace meniscus
