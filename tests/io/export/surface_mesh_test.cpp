#include <gtest/gtest.h>

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>

#include "meniscus/export.h"
#include "support/every_device.h"
#include "support/extremes.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

dvec3 vectorOf(const std::array<float, 3>& values) { return glm::make_vec3(values.data()); }

/// Directed edges that do not occur once, with their reverse once; and faces with no area.
int flawsIn(const SurfaceMesh& mesh) {
  std::map<std::pair<uint, uint>, int> uses;
  int flaws = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const auto& edge : {std::pair{a, b}, {b, c}, {c, a}}) ++uses[edge];
    const dvec3 first = vectorOf(mesh.positions[a]);
    flaws += int(cross(vectorOf(mesh.positions[b]) - first, vectorOf(mesh.positions[c]) - first) == dvec3(0));
  }
  for (const auto& [edge, count] : uses)
    flaws += int(count != 1 || !uses.contains({edge.second, edge.first}));
  return flaws;
}

double volumeOf(const SurfaceMesh& mesh) {
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    volume +=
        dot(vectorOf(mesh.positions[a]), cross(vectorOf(mesh.positions[b]), vectorOf(mesh.positions[c])));
  return volume / 6;
}

int piecesOf(const SurfaceMesh& mesh) {
  std::vector<uint> parents(mesh.positions.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto rootOf = [&](uint vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const uint other : {b, c}) parents[rootOf(other)] = rootOf(a);
  }
  int pieces = 0;
  for (uint vertex = 0; vertex < parents.size(); ++vertex) pieces += int(parents[vertex] == vertex);
  return pieces;
}

Scene splash(double cell) {
  Scene scene = tank({0.81, 0.6, 0.4}, cell);
  scene.fills.push_back({boxBetween({}, {0.3, 0.45, 0.4})});
  scene.solids = {{.shape = sphereAt({0.55, 0.08, 0.2}, 0.08), .density = 600}};
  return scene;
}

TEST(MeshOut, AFlatSurfaceOnOrBesideAGridPlaneHasNoSeam) {
  // The field's bricks end at 0.16 m, and not at 0.12.
  for (const double plane : {0.12, 0.16}) {
    for (const double offset : {0.0, -1e-6, 1e-6}) {
      // The fill's sites are fixed to the grid, so the level is moved by changing the cell.
      const double cell = 0.04 * (plane + offset) / plane;
      World world(tank({0.4, 0.4, 0.32}, cell, plane + offset), onCpu);
      const SurfaceMesh mesh = Exporter(world).surface();
      EXPECT_EQ(flawsIn(mesh), 0);
      EXPECT_EQ(piecesOf(mesh), 1);
      EXPECT_NEAR(volumeOf(mesh) / (0.4 * 0.32 * plane), 1, 0.002);
    }
  }
}

TEST(MeshOut, EveryFrameOfASplashIsClosedAndAlikeOnAnyThreads) {
  const Scene scene = splash(quickOrFull(0.04, 0.015));
  World one(scene, onCpu);
  World many(scene, {DeviceKind::cpu, 4});
  double worst = 0;
  for (int frame = 0; frame < quickOrFull(30, 200); ++frame) {
    one.advanceTo(frame / 30.0);
    many.advanceTo(frame / 30.0);
    const SurfaceMesh mesh = Exporter(one).surface();
    const SurfaceMesh other = Exporter(many).surface();
    ASSERT_EQ(flawsIn(mesh), 0) << "frame " << frame;
    ASSERT_TRUE(mesh.positions == other.positions && mesh.triangles == other.triangles);
    worst = maxOrNan(worst, std::abs(volumeOf(mesh) / one.measure().volume.value() - 1));
  }
  EXPECT_NEAR(worst, 0, 0.02);
  RecordProperty("worst_volume_error", std::to_string(worst));
}

TEST(MeshOut, NormalsAndVelocitiesOfABallAreItsOwn) {
  Scene scene = tank({1, 1, 1}, 0.04);
  scene.fills.push_back({sphereAt({0.5, 0.5, 0.5}, 0.3), {1, -2, 0.5}});
  World world(scene, onCpu);
  const SurfaceMesh mesh = Exporter(world).surface();
  ASSERT_FALSE(mesh.positions.empty());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    ASSERT_GT(dot(vectorOf(mesh.normals[i]), normalize(vectorOf(mesh.positions[i]) - 0.5)), 0.98);
    ASSERT_LT(distance(vectorOf(mesh.velocities[i]), dvec3(1, -2, 0.5)), 1e-4);
  }
}

/// Water 0.1 m deep in a glass tank 0.4 m wide, whose walls are off the grid, drained to half of that.
TEST(MeshOut, DrainedWaterLiesFlatOnTheGlassInOnePiece) {
  const double cell = quickOrFull(0.02, 0.01);
  const double low = 0.047;
  const double high = low + 0.4;
  Scene scene = tank({0.5, 0.2, 0.5}, cell);
  scene.fills.push_back({boxBetween({low, 0, low}, {high, 0.1, high})});
  for (const Shape& wall : {boxBetween({0, -1, 0}, {low, 1, 0.5}), boxBetween({high, -1, 0}, {0.5, 1, 0.5}),
                            boxBetween({0, -1, 0}, {0.5, 1, low}), boxBetween({0, -1, high}, {0.5, 1, 0.5})})
    scene.solids.push_back({.shape = wall, .material = Material::glass});
  // A drain cannot be shut, so it is a standpipe's mouth at the level to drain to.
  scene.drains = {{boxBetween({0.15, 0.05, 0.15}, {0.35, 0.2, 0.35})}};
  World world(scene, onCpu);
  world.advanceTo(quickOrFull(4, 10));

  const SurfaceMesh mesh = Exporter(world).surface();
  EXPECT_EQ(flawsIn(mesh), 0);
  EXPECT_EQ(piecesOf(mesh), 1);
  EXPECT_NEAR(volumeOf(mesh) / world.measure().volume.value(), 1, 0.02);
  EXPECT_NEAR(volumeOf(mesh) / 0.16, 0.05, cell / 2);
  int wetted = 0;
  for (const auto& [x, y, z] : mesh.positions) {
    const double gap = std::min({x - low, high - x, z - low, high - z});
    ASSERT_GT(gap, -2e-3 * cell);
    if (y < 1e-6 || y > 0.05 - cell) continue;
    ASSERT_LT(gap, 2e-3 * cell);
    ++wetted;
  }
  EXPECT_GT(wetted, 100);
}

TEST(MeshOut, AVulkanWorldGivesTheSameVolumeAroundItsMovedSolids) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = tank({0.4, 0.4, 0.4}, 0.04, 0.28);
  scene.solids = {
      {.shape = sphereAt({0.2, 0.14, 0.2}, 0.1), .keyframes = {{0}, {0.02, Vec3{0.22, 0.14, 0.2}}}}};
  std::vector<double> volumes;
  for (const DeviceOptions& device : {onCpu, onVulkan}) {
    World world(scene, device);
    world.advanceTo(0.02);
    const SurfaceMesh mesh = Exporter(world).surface();
    EXPECT_EQ(flawsIn(mesh), 0);
    const auto isOnBall = [](const auto& point) {
      return std::abs(distance(vectorOf(point), dvec3(0.22, 0.14, 0.2)) - 0.1) < 1e-4;
    };
    EXPECT_GT(std::ranges::count_if(mesh.positions, isOnBall), 300);
    volumes.push_back(volumeOf(mesh));
  }
  EXPECT_NEAR(volumes[1] / volumes[0], 1, 0.002);
}

}  // namespace
}  // namespace meniscus::test
