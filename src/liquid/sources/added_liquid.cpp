#include "liquid/sources/added_liquid.h"

#include <algorithm>

namespace meniscus {

std::vector<Birth> birthsInEmptySpace(Device& device, const Seeding& seeding, const FillSettings& fill,
                                      uint seed, const Solver& solver) {
  Tiles tiles(device);
  ParticleStore seeds(device, tiles, seeding.count(), false);
  seeds.declareShares();
  seeding.place(seeds, {fill}, seed);
  const Particles view = seeds.moved();
  const std::vector<glm::dvec3> positions = positionsOf(device, view, seeds.count());
  const std::vector<float> shares = device.download(view.share, seeds.count());
  std::vector<float> velocities = device.download(view.velocity, std::size_t{3} * view.stride);

  const Grid grid = solver.tiles().hostGrid();
  std::vector<float> fractions = device.download(solver.fraction(), grid.fieldSize);
  std::vector<float> openShares = device.download(solver.colliders().cut().openShare, grid.fieldSize);
  // Cells in walls and solids have no say.
  std::ranges::transform(fractions, openShares, fractions.begin(), std::multiplies());

  std::vector<Birth> births;
  for (uint particle = 0; particle < seeds.count(); ++particle) {
    const vec3 position = positions[particle];
    if (sampleCells(grid, {fractions.data()}, position) >
        0.5f * sampleCells(grid, {openShares.data()}, position))
      continue;
    births.push_back({.origin = position,
                      .velocity = loadVector({velocities.data()}, view.stride, particle),
                      .attributes = fill.attributes,
                      .share = shares[particle],
                      .shape = discEmitter});
  }
  return births;
}

}  // namespace meniscus
