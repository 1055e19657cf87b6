// What a particle attribute gets from its one declaration.
#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "io/chunks/chunk_file.h"
#include "meniscus/export.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"
#include "support/every_device.h"
#include "support/scenes.h"
#include "support/scratch_folder.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;

class Attributes : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "vulkan") {
      SKIP_WITHOUT_VULKAN();
    }
  }

  /// Liquid falls over, runs into a drain, and is joined by more.
  static World make() {
    Scene scene = tank({0.8, 0.6, 0.3}, 0.05);
    scene.fills = {{boxBetween({}, {0.3, 0.4, 0.3})}};
    scene.drains = {{boxBetween({0.4, 0, 0}, {0.5, 0.1, 0.15})}};
    scene.emitters = {{.position = {0.6, 0.5, 0.15}, .direction = {0, -1, 0}, .radius = 0.05, .speed = 1}};
    return World(scene, GetParam() == "vulkan" ? onVulkan : onCpu);
  }

  ScratchFolder scratch;
};
INSTANTIATE_TEST_SUITE_P(, Attributes, testing::Values("cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

ParticleStore& particlesOf(World& world) { return stateOf(world).simulation.solver.particles(); }

const AttributeDeclaration origin{.name = "origin", .initial = -1.0f, .components = 3, .lengthDimension = 1};

/// In metres, by id, as an exported file has them.
std::map<uint, vec3> exportedOrigins(World& world) {
  Exporter(world).writeFrame(0, {.particles = true}, ".");
  const std::string file = readFile("particles/0000.ply");
  const std::string lastLine = "end_header\n";
  // Every property has four bytes.
  const auto bytesBefore = [&](const std::string& text) {
    std::size_t bytes = 0;
    for (std::size_t at = file.find("property"); at < file.find(text); at = file.find("property", at + 1))
      bytes += 4;
    return bytes;
  };
  const std::string lines = "property float origin_x\nproperty float origin_y\nproperty float origin_z\n";
  EXPECT_THAT(file.substr(0, 1000), HasSubstr(lines));
  const std::array places{bytesBefore("property uint id"), bytesBefore(lines), bytesBefore(lastLine)};

  std::map<uint, vec3> origins;
  for (std::size_t at = file.find(lastLine) + lastLine.size(); at < file.size(); at += places[2]) {
    uint id = 0;
    std::memcpy(&id, file.data() + at + places[0], sizeof id);
    std::memcpy(&origins[id], file.data() + at + places[1], sizeof(vec3));
  }
  return origins;
}

TEST_P(Attributes, OneDeclarationIsSortedCompactedCachedAndExported) {
  World world = make();
  particlesOf(world).declare(origin);
  const ParticleSnapshot start = world.particles();
  Device& device = *stateOf(world).device;
  const AttributeTable& table = particlesOf(world).attributes();
  const std::vector<glm::dvec3> positions =
      positionsOf(device, particlesOf(world).sorted(), start.ids.size());
  std::vector<float> streams(3 * table.stride());
  for (uint i = 0; i < positions.size(); ++i) storeVector({streams.data()}, table.stride(), i, positions[i]);
  device.upload(table.streams<float>("origin", AttributeTable::Set::current), streams);
  std::map<uint, vec3> expected;
  for (std::size_t i = 0; i < start.ids.size(); ++i) expected[start.ids[i]] = vec3(positions[i]) * 0.05f;

  world.advanceTo(0.4);
  const Measurements now = world.measure(WithSurface::no);
  ASSERT_GT(now.drained, 0);
  ASSERT_GT(now.emitted, 0);
  writeChunks(saveState(world, Saved::frame), "frame");
  World loaded = make();
  particlesOf(loaded).declare(origin);
  restoreState(loaded, readChunks("frame"));

  const std::map<uint, vec3> found = exportedOrigins(loaded);
  EXPECT_EQ(found.size(), now.particles);
  for (const auto& [id, point] : found)
    ASSERT_EQ(point, expected.contains(id) ? expected[id] : vec3(-0.05f)) << id;
  Exporter(loaded).writeFrame(0, {.format = ExportFormat::vtk}, ".");
  EXPECT_THAT(readFile("0000.vtk"), HasSubstr(fmt::format("origin_z 1 {} float", now.particles)));
}

TEST_P(Attributes, ACacheWithoutOneGivesItsInitialValue) {
  World baked = make();
  World loaded = make();
  particlesOf(loaded).declare(origin);
  baked.advanceTo(0.1);
  restoreState(loaded, saveState(baked, Saved::frame));
  EXPECT_THAT(exportedOrigins(loaded),
              testing::AllOf(testing::SizeIs(baked.particles().ids.size()),
                             testing::Each(testing::Pair(testing::_, vec3(-0.05f)))));
}

TEST_P(Attributes, IdsGoOnPast32Bits) {
  World world = make();
  const std::uint64_t seeded = world.particles().ids.size();
  const std::uint64_t nextId = (std::uint64_t{1} << 32) - 20;
  Record longRun = saveState(world, Saved::checkpoint);
  for (const char* count : {"sources.offered", "sources.removed"}) longRun.putValue(count, nextId - seeded);
  restoreState(world, longRun);
  EXPECT_THAT(world.particles().highIds, testing::IsEmpty());
  world.advanceTo(0.1);

  World loaded = make();
  restoreState(loaded, saveState(world, Saved::frame));
  const ParticleSnapshot particles = loaded.particles();
  ASSERT_EQ(particles.highIds.size(), particles.ids.size());
  std::vector<std::uint64_t> ids(particles.ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = joinWords({particles.ids[i], particles.highIds[i]});
  std::ranges::sort(ids);
  ASSERT_GT(ids.size(), seeded + 40);
  for (std::size_t i = 0; i < ids.size(); ++i) ASSERT_EQ(ids[i], i < seeded ? i : nextId + i - seeded);
}

}  // namespace
}  // namespace meniscus::test
