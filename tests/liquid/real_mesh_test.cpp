// Other people's meshes, as fills and as solids. The volumes are those in ../shared/data/README.md.
#include <gmock/gmock.h>

#include <cmath>
#include <glm/glm.hpp>

#include "meniscus/scene_file.h"
#include "support/scenes.h"
#include "support/shared_files.h"

namespace meniscus::test {
namespace {

struct RealMesh {
  const char* file;
  int cellsAlong;  ///< Enough that no wall is thin.
  std::optional<double> volume;
};

/// A tank just larger than the mesh, which is 1 m long, and the mesh in it.
std::pair<Scene, Shape> tankAround(const RealMesh& real) {
  Shape shape{.kind = ShapeKind::mesh, .mesh = loadMesh(sharedFile("data/meshes") / real.file, UpAxis::y)};
  glm::dvec3 low(1e9);
  glm::dvec3 high(-1e9);
  for (const auto& [x, y, z] : shape.mesh->vertices) {
    low = min(low, glm::dvec3(x, y, z));
    high = max(high, glm::dvec3(x, y, z));
  }
  shape.scale = 1 / std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  const double cell = 1.0 / real.cellsAlong;
  const glm::dvec3 position = 2.1 * cell - low * shape.scale;
  const glm::dvec3 size = ceil((high - low) * shape.scale / cell + 5.0) * cell;
  shape.position = {position.x, position.y, position.z};
  return {tank({size.x, size.y, size.z}, cell), shape};
}

using RealMeshes = testing::TestWithParam<RealMesh>;

TEST_P(RealMeshes, FillAndDisplaceTheirKnownVolumes) {
  SKIP_WITHOUT_SHARED_FILES();
  auto [scene, mesh] = tankAround(GetParam());
  const Vec3 size = scene.domain.size;
  scene.fills = {{mesh}};
  const double held = World(scene, onCpu).measure().volume.value();

  scene.fills = {{boxBetween({}, size)}};
  scene.solids = {{.shape = mesh}};
  const SceneEstimate flooded = estimate(scene);
  EXPECT_THAT(flooded.warnings, testing::IsEmpty());
  const double displaced =
      size.x * size.y * size.z - double(flooded.particles) * std::pow(scene.domain.cell, 3) / 8;

  // An open mesh has no volume but the one that both uses must agree on.
  const double known = GetParam().volume ? *GetParam().volume * std::pow(mesh.scale, 3) : displaced;
  EXPECT_GT(known, 0.01);
  EXPECT_NEAR(held, known, 0.02 * known);
  EXPECT_NEAR(displaced, known, 0.02 * known);
}

INSTANTIATE_TEST_SUITE_P(
    , RealMeshes,
    testing::Values(RealMesh{"spot_quadrangulated.obj", 50, 0.717887}, RealMesh{"pot_A.obj", 70},
                    RealMesh{"Base_SO101.stl", 150, 122690}, RealMesh{"featuretype.STL", 80, 11.6277},
                    RealMesh{"Blocks.stl", 80, 1583.18}, RealMesh{"fixed_top.ply", 150, 26449.3},
                    RealMesh{"bowl.gltf", 50, 0.0919315}, RealMesh{"CesiumMilkTruck.glb", 80}),
    [](const auto& mesh) { return std::filesystem::path(mesh.param.file).stem().string(); });

}  // namespace
}  // namespace meniscus::test
