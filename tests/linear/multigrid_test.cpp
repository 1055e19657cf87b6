#include "linear/multigrid.h"

#include <random>

#include "linear/multigrid_kernels.h"
#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(VCycle);

struct Cycled {
  std::vector<float> solution;
  float product;
};

/// A ball of cells with random couplings and a random right side. A larger one has been there before it.
Cycled cycleOnBall(Device& device, float radius) {
  Tiles tiles(device);
  std::vector<ivec3> box(volumeOf(ivec3(6)));
  for (uint i = 0; i < box.size(); ++i) box[i] = cellOfBox(ivec3(6), i) - 2;
  putInOrder(box);
  tiles.assign(box);
  Multigrid multigrid(device, tiles, 0);
  const Buffer<float> terms = device.allocate<float>(tiles.grid().fieldSize);
  const Buffer<float> product = device.allocate<float>(1);
  const Grid grid = tiles.hostGrid();

  for (const float size : {22.0f, radius}) {
    std::mt19937 random(5);
    std::uniform_real_distribution<float> uniform(0.1f, 1);
    const auto isInside = [&](ivec3 cell) { return length(vec3(cell) - vec3(3.3f, 3.6f, 3.5f)) < size; };
    std::vector<float> couplings(3 * grid.fieldSize);
    std::vector<float> dirichlet(grid.fieldSize);
    std::vector<float> diagonal(grid.fieldSize);
    std::vector<float> rightSide(grid.fieldSize);
    std::vector<uint> marks =
        device.download(multigrid.finestRows().marks(), rowOf(tiles.capacity() * tileCells));
    for (uint cell = tileCells; cell < tiles.table().slotCount() * tileCells; ++cell) {
      if (!isInside(cellAt(grid, cell))) continue;
      marks[rowOf(cell)] = 1;
      rightSide[cell] = uniform(random) - 0.4f;
      diagonal[cell] += dirichlet[cell] = 0.01f;
      for (int axis = 0; axis < 3; ++axis) {
        if (!isInside(cellAt(grid, cell) - axisStep(axis))) continue;
        const float coupling = couplings[faceIndex(grid, axis, cell)] = uniform(random);
        diagonal[cell] += coupling;
        diagonal[neighbourOf(grid, cell, -axisStep(axis))] += coupling;
      }
    }
    std::vector<float> firstSweep(grid.fieldSize);
    std::ranges::transform(rightSide, diagonal, firstSweep.begin(),
                           [](float b, float d) { return gentleSweep * b / max(d, 1e-10f); });
    device.upload(multigrid.finestRows().marks(), marks);
    multigrid.commitRows();
    const Equation equation = multigrid.finest();
    device.upload(equation.matrix.couplings, couplings);
    device.upload(equation.matrix.dirichlet, dirichlet);
    device.upload(equation.matrix.diagonal, diagonal);
    device.upload(equation.rightSide, rightSide);
    device.upload(equation.scratch, firstSweep);
    multigrid.coarsen();
    multigrid.cycle({terms, product});
  }
  return {device.download(multigrid.finest().solution, grid.fieldSize), device.download(product)[0]};
}

TEST_P(VCycle, GivesWhatTheScalarPassesGive) {
  const std::unique_ptr<Device> scalar = openCpuDevice(1, Simd::off);
  for (const float radius : {22.0f, 9.0f, 1.0f}) {
    const Cycled expected = cycleOnBall(*scalar, radius);
    const Cycled actual = cycleOnBall(device(), radius);
    ASSERT_GT(expected.product, 0);
    EXPECT_NEAR(actual.product, expected.product, 1e-4 * expected.product);
    const float largest = std::ranges::max(expected.solution);
    for (std::size_t cell = 0; cell < expected.solution.size(); ++cell)
      ASSERT_NEAR(actual.solution[cell], expected.solution[cell], 1e-4 * largest) << radius << ' ' << cell;
  }
}

}  // namespace
}  // namespace meniscus::test
