// Colliders whose vertices move.
#include <gmock/gmock.h>

#include <glm/gtx/rotate_vector.hpp>

#include "boxes.h"
#include "geometry/mesh/mesh_playback.h"
#include "geometry/mesh/winding_number.h"
#include "meniscus/error.h"
#include "meniscus/view.h"
#include "support/every_device.h"
#include "support/figures.h"
#include "support/images.h"
#include "support/pictures.h"
#include "support/scratch_folder.h"
#include "support/shared_files.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// In the scene, for a shape that is not turned.
std::vector<Triangle> trianglesAt(const Shape& shape, double time) {
  std::vector<vec3> vertices = MeshPlayback(shape).at(time);
  for (vec3& vertex : vertices) vertex = vertex * float(shape.scale) + vec3(toVector(shape.position));
  std::vector<Triangle> triangles;
  for (const auto& [a, b, c] : shape.mesh->triangles)
    triangles.push_back({vertices[a], vertices[b], vertices[c]});
  return triangles;
}

/// Parts that pass through each other count once. By vertical rays, `apart` from each other.
double volumeAt(const Shape& shape, double time, float apart) {
  std::map<std::pair<int, int>, std::vector<std::pair<float, int>>> crossings;
  for (const auto& [a, b, c] : trianglesAt(shape, time)) {
    const glm::mat2 weights = inverse(glm::mat2(b.x - a.x, b.z - a.z, c.x - a.x, c.z - a.z));
    const ivec3 low(min(a, min(b, c)) / apart);
    const ivec3 high(max(a, max(b, c)) / apart);
    for (int x = low.x; x <= high.x; ++x) {
      for (int z = low.z; z <= high.z; ++z) {
        const vec2 at = weights * (apart * (vec2(x, z) + vec2(0.4713f, 0.5329f)) - vec2(a.x, a.z));
        if (at.x >= 0 && at.y >= 0 && at.x + at.y <= 1)
          crossings[{x, z}].emplace_back(a.y + dot(at, vec2(b.y, c.y) - a.y),
                                         cross(b - a, c - a).y > 0 ? -1 : 1);
      }
    }
  }
  double length = 0;
  for (auto& [place, ray] : crossings) {
    std::ranges::sort(ray);
    int winding = 0;
    for (std::size_t i = 0; i + 1 < ray.size(); ++i) {
      winding += ray[i].second;
      if (winding != 0) length += ray[i + 1].first - ray[i].first;
    }
  }
  return length * apart * apart;
}

/// Those that are over `depth` inside along all three axes.
int particlesWithin(World& world, const std::vector<Triangle>& triangles, float depth) {
  const Bvh tree(triangles);
  const WindingNumber winding(tree);
  return int(std::ranges::count_if(world.particles().positions, [&](const auto& position) {
    for (int way = 0; way < 6; ++way) {
      vec3 point = toVector(position);
      point[way / 2] += way % 2 == 0 ? depth : -depth;
      if (squaredDistanceToBounds(tree.nodes[0].bounds, point) > 0 || !winding.encloses(point)) return false;
    }
    return true;
  }));
}

/// Of the drawn surface, over a whole tank.
double meanLevel(World& world, const Vec3& size) {
  constexpr int across = 50;
  std::vector<Vec3> points;
  for (int x = 0; x < across; ++x) {
    for (int z = 0; z < across; ++z)
      points.push_back({size.x * (x + 0.5) / across, 0.99 * size.y, size.z * (z + 0.5) / across});
  }
  double sum = 0;
  for (const SurfaceSample& sample : world.sampleSurface(points)) sum += sample.level.value();
  return sum / (across * across);
}

/// The largest error of the level's change, over the largest change, in per cent.
double levelError(const Scene& scene, const DeviceOptions& device, double duration) {
  const Shape& shape = scene.solids[0].shape;
  const Vec3& size = scene.domain.size;
  const auto apart = float(size.x / 1000);
  World world(scene, device);
  world.advanceTo(0);
  const double first = meanLevel(world, size);
  double error = 0;
  double largest = 0;
  for (int sample = 1; sample <= 8; ++sample) {
    world.advanceTo(duration * sample / 8);
    const double rise =
        (volumeAt(shape, world.time(), apart) - volumeAt(shape, 0, apart)) / (size.x * size.z);

    error = std::max(error, std::abs(meanLevel(world, size) - first - rise));
    largest = std::max(largest, std::abs(rise));
  }
  return 100 * error / largest;
}

Scene swellingBox() {
  Scene scene = tank({0.5, 0.8, 0.5}, quickOrFull(0.025, 0.0125), 0.5);
  const auto box = [](float time) {
    return boxMesh(vec3(-0.05f - 0.1f * time * time), vec3(0.05f + 0.1f * time * time));
  };
  scene.solids = {{.shape = animated(box, 1, {0.25, 0.25, 0.25})}};
  return scene;
}

TEST(Deforming, ASwellingBoxRaisesTheLevelByItsVolume) {
  expectFigure("error of the level's change, %", levelError(swellingBox(), onCpu, 1), 0, 3);
}

TEST(Deforming, VulkanAgreesWithTheCpu) {
  SKIP_WITHOUT_VULKAN();
  Scene scene = swellingBox();
  scene.domain.cell = 0.05;
  scene.solids[0].shape.animationSpeed = 5;
  const auto energy = [&](const DeviceOptions& device) {
    World world(scene, device);
    world.advanceTo(0.15);
    return world.measure(WithSurface::no).kineticEnergy;
  };
  EXPECT_NEAR(energy(onVulkan) / energy(onCpu), 1, 0.02);
}

TEST(Deforming, TheLevelFollowsTheMorphingSphere) {
  SKIP_WITHOUT_SHARED_FILES();
  if (!isFullSize()) GTEST_SKIP() << "it needs the cells of scripts/validate";
  Scene scene = tank({1.3, 0.7, 1.26}, 0.015, 0.54);
  scene.solids = {{.shape = {.kind = ShapeKind::mesh,
                             .position = {0.65, 0.24, 0.7},
                             .mesh = loadAnimatedMesh(sharedFile("data/animated/AnimatedMorphSphere.gltf")),
                             .scale = 0.2}}};
  // Particles that have left their lattice draw the surface a fiftieth of a cell lower.
  scene.time.preroll = 2;
  expectFigure("error of the level's change, %", levelError(scene, {DeviceKind::cpu}, 7.2), 0, 3);
}

TEST(Deforming, ASequenceFeelsTheForceOfKeyframes) {
  const ScratchFolder scratch;
  const std::string water = fmt::format(R"(
    domain = {{ size = [1, 0.6, 0.5], cell = {} }}
    time = {{ duration = 1, fps = 24 }}
    fill = [{{ size = [1, 0.45, 0.5], position = [0.5, 0.225, 0.25] }}]
    [[solid]]
    name = "box"
  )",
                                        quickOrFull(0.025, 0.0125));
  const Mesh still = boxMesh(-vec3(0.08, 0.1, 0.11), vec3(0.08, 0.1, 0.11));
  scratch.write("box.obj", objOf(still));
  // The swing is short. A box that goes back through its own wake feels a force that does not repeat.
  std::string keyframes;
  for (int frame = 0; frame <= 24; ++frame) {
    const auto swing = float(1 - std::cos(2 * M_PI * frame / 24));
    const vec3 centre(0.45f + 0.03f * swing, 0.21f, 0.25f);
    Mesh box = still;
    for (auto& vertex : box.vertices) {
      const vec3 moved = centre + glm::rotateZ(toVector(vertex), glm::radians(10 + 5 * swing));
      vertex = {moved.x, moved.y, moved.z};
    }
    scratch.write(fmt::format("swing/{:04}.obj", frame + 1), objOf(box));
    keyframes += fmt::format("{{ time = {}, position = [{}, 0.21, 0.25], rotation = [0, 0, {}] }},",
                             frame / 24.0, centre.x, 10 + 5 * swing);
  }
  World keyed(sceneFromText(water + "shape = 'mesh'\nfile = 'box.obj'\nkeyframes = [" + keyframes + "]"),
              onCpu);
  World sequence(sceneFromText(water + "shape = 'mesh'\nfile = 'swing/####.obj'\nanimation_loop = false"),
                 onCpu);

  // Each is the mean over a frame's steps.
  const auto forceUntil = [](World& world, double time) {
    glm::dvec3 impulse(0);
    for (double before = world.time(); world.stepToward(time); before = world.time())
      impulse += (world.time() - before) * toVector(world.body("box").force.value());
    return 24.0 * impulse;
  };
  glm::dvec3 differences(0);
  glm::dvec3 forces(0);
  for (int frame = 1; frame < 24; ++frame) {
    const glm::dvec3 expected = forceUntil(keyed, frame / 24.0);
    const glm::dvec3 difference = forceUntil(sequence, frame / 24.0) - expected;
    differences += difference * difference;
    forces += expected * expected;
  }
  expectFigure("RMS difference of the force along the motion, %", 100 * std::sqrt(differences.x / forces.x),
               0, 3);
  expectFigure("RMS difference of the upward force, %", 100 * std::sqrt(differences.y / forces.y), 0, 3);
}

TEST(Deforming, TheFoxRunsThroughWaterAndTakesNoneIn) {
  SKIP_WITHOUT_SHARED_FILES();
  Scene scene = tank({1, 1.2, 2.6}, quickOrFull(0.05, 0.025), 0.3);
  scene.solids = {{.shape = {.kind = ShapeKind::mesh,
                             .position = {0.5, 0, 1.3},
                             .mesh = loadAnimatedMesh(sharedFile("data/animated/Fox.glb"), "Run"),
                             .scale = 0.01}}};
  scene.sea = Sea{.level = 0.3, .sides = {Side::minusZ, Side::plusZ}, .current = {0, 0, -1.2}};
  scene.fills.clear();
  World world(scene, onCpu);
  const double first = world.measure().volume.value();
  double error = 0;
  int inside = 0;
  for (int sample = 1; sample <= quickOrFull(6, 50); ++sample) {
    world.advanceTo(0.2 * sample);
    const Measurements now = world.measure();
    error = std::max(error, std::abs(now.volume.value() - now.emitted + now.drained - first));
    inside += particlesWithin(world, trianglesAt(scene.solids[0].shape, world.time()),
                              float(scene.domain.cell / 4));
  }
  expectFigure("largest error of the volume, %", 100 * error / first, 0, 1);
  expectFigure("particles found over a quarter of a cell inside it", inside, 0, 0);
  EXPECT_THAT(world.warnings(), testing::IsEmpty());
}

TEST(Deforming, LimbsThatCrossNeitherLeakNorExplode) {
  Scene scene = tank({0.8, 0.6, 0.4}, 0.025, 0.3);
  const auto limbs = [](float time) {
    const vec3 swing(0.15f * std::cos(6 * time), 0, 0);
    return joined(boxMesh(swing - vec3(0.03, 0.3, 0.06), swing + vec3(0.03, 0.3, 0.06)),
                  boxMesh(-swing - vec3(0.005, 0.2, 0.05), -swing + vec3(0.005, 0.2, 0.08)));
  };
  scene.solids = {{.shape = animated(limbs, 1, {0.4, 0.25, 0.2})}};
  World world(scene, onCpu);
  const double first = world.measure().volume.value();
  for (int sample = 1; sample <= 20; ++sample) {
    world.advanceTo(0.05 * sample);
    // They close at 1.8 m/s, and squeeze a jet out.
    EXPECT_LT(world.measure(WithSurface::no).maxSpeed, 6) << world.time();
    EXPECT_EQ(particlesWithin(world, trianglesAt(scene.solids[0].shape, world.time()), 0.006f), 0)
        << world.time();
  }
  EXPECT_NEAR(world.measure().volume.value() / first, 1, 0.01);
}

TEST(Deforming, ASheetThatAProgramBendsHoldsTheLiquidBack) {
  Scene scene = tank({0.8, 0.6, 0.2}, 0.025);
  scene.fills = {{boxBetween({}, {0.4, 0.3, 0.2})}};
  const Mesh sheet{.vertices = {{0.4, -0.1, -0.1}, {0.4, -0.1, 0.3}, {0.4, 0.7, -0.1}, {0.4, 0.7, 0.3}},
                   .triangles = {{0, 1, 2}, {1, 3, 2}}};
  scene.solids = {
      {.shape = {.kind = ShapeKind::mesh, .mesh = std::make_shared<Mesh>(sheet), .deforms = true}}};
  scene.solids[0].name = "sheet";
  World world(scene, onCpu);
  const double litres = litresIn(world.particles());
  world.moveVertices(
      "sheet", 0.6,
      std::vector<Vec3>{{0.25, -0.1, -0.1}, {0.25, -0.1, 0.3}, {0.45, 0.7, -0.1}, {0.45, 0.7, 0.3}});
  world.advanceTo(1);
  const ParticleSnapshot particles = world.particles();
  EXPECT_NEAR(litresIn(particles), litres, 1e-3);
  EXPECT_EQ(
      std::ranges::count_if(particles.positions, [](const auto& at) { return at[0] > 0.275 + at[1] / 4; }),
      0);
  EXPECT_THROW(world.moveVertices("sheet", 2, std::vector<Vec3>(3)), InputError);
}

TEST(Deforming, IsBlurredAsAKeyframedSolidIs) {
  Scene scene = tank({1, 1, 1}, 0.1);
  scene.camera = fromAbove(0.5, 0.5, 0, 32, 0.04);
  scene.camera.shutter = 1;
  scene.render = {.size = {32, 32}, .samples = 32};
  const auto pictureWith = [&](const Solid& solid) {
    scene.solids = {solid};
    World world(scene, onCpu);
    world.advanceTo(0.1);
    return world.render();
  };
  const Solid still{.shape = boxBetween({0.4, 0, 0.3}, {0.6, 0.2, 0.7})};
  Solid keyed = still;
  keyed.keyframes = {{0, Vec3{-0.4, 0.1, 0.5}}, {0.2, Vec3{1.4, 0.1, 0.5}}};
  const Image expected = pictureWith(keyed);
  const auto box = [](float time) { return boxMesh({9 * time - 0.5f, 0, 0.3}, {9 * time - 0.3f, 0.2, 0.7}); };
  EXPECT_LT(meanDifference(pictureWith({.shape = animated(box, 0.2)}), expected),
            0.3 * meanDifference(pictureWith(still), expected));
}

TEST(Deforming, TheOnlyNodeOfAFileMayBeWhatMoves) {
  const ScratchFolder scratch;
  const std::array<float, 17> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 6, 0, 0};
  scratch.write("data.bin", std::string(reinterpret_cast<const char*>(numbers.data()), sizeof numbers));
  const auto mesh = loadAnimatedMesh(scratch.write("one.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "a"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                    "samplers": [{"input": 1, "output": 2}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}], "buffers": [{"uri": "data.bin", "byteLength": 68}]})"));
  const MeshPlayback playback({.kind = ShapeKind::mesh, .mesh = mesh});
  EXPECT_NEAR(playback.at(0.5)[0].x - playback.at(0)[0].x, 1.5, 1e-5);
}

TEST(Deforming, BadAnimationsAreNamed) {
  const ScratchFolder scratch;
  const auto load = [](const std::string& keys) {
    return [=] {
      sceneFromText(
          "domain = {size = [1, 1, 1], cell = 0.1}\ntime.duration = 1\n[[solid]]\nshape = 'mesh'\n" + keys);
    };
  };
  const Mesh box = boxMesh(vec3(0), vec3(0.3));
  for (const char* name : {"gap/01.obj", "gap/02.obj", "gap/04.obj", "more/1.obj"})
    scratch.write(name, objOf(box));
  scratch.write("more/2.obj", objOf(joined(box, boxMesh(vec3(0.5), vec3(0.7)))));
  EXPECT_THAT(load("file = 'gap/##.obj'"), ThrowsMessage<InputError>(HasSubstr("gap/03.obj")));
  EXPECT_THAT(load("file = 'more/#.obj'"), ThrowsMessage<InputError>(HasSubstr("more/2.obj")));
  EXPECT_THAT(load("file = 'none/#.obj'"), ThrowsMessage<InputError>(HasSubstr("none/#.obj")));
  EXPECT_THAT(load("file = 'gap/01.obj'\nanimation = true"),
              ThrowsMessage<InputError>(HasSubstr("gap/01.obj")));
  SKIP_WITHOUT_SHARED_FILES();
  EXPECT_THAT(load("animation = 'Swim'\nfile = '" + sharedFile("data/animated/Fox.glb").string() + "'"),
              ThrowsMessage<InputError>(AllOf(HasSubstr("Swim"), HasSubstr("Walk"))));
}

}  // namespace
}  // namespace meniscus::test
