// What a shot asks of the camera, the lights and the solids.
#include <gmock/gmock.h>

#include "meniscus/scene_file.h"
#include "support/figures.h"
#include "support/pictures.h"
#include "support/scratch_folder.h"

namespace meniscus {
namespace {

using namespace test;

constexpr int side = 48;

Layers layersOf(const Scene& scene, double time = 0) {
  World world(scene, onCpu);
  world.advanceTo(time);
  return View(world).renderLayers();
}

std::size_t pixelAt(int x, int y) { return x + std::size_t{side} * y; }

/// Empty, under an even light, and seen from above at 2 cm a pixel.
Scene stage() {
  Scene scene = tank({1, 1, 1}, 0.05);
  scene.lights = {{.kind = LightKind::environment}};
  scene.floor = {.color = Color{0.5, 0.5, 0.5}};
  scene.camera = fromAbove(0.5, 0.5, 0, side, 0.02);
  scene.render.size = {side, side};
  return scene;
}

TEST(Aperture, BlursAnEdgeOverItsCircleOfConfusion) {
  Scene scene = stage();
  scene.floor.color = Color{};
  scene.solids = {{.shape = boxBetween({-5, 0, -5}, {0.5, 0.001, 5}),
                   .material = Material::emissive,
                   .color = {1, 1, 1}}};
  scene.lights[0].intensity = 0;
  scene.render.samples = 64;
  scene.camera.aperture = 0.4;
  const auto spilled = [&] {
    const Layers layers = layersOf(scene);
    double sum = 0;
    for (int pixel = 0; pixel < side * side; ++pixel)
      sum += pixel % side < side / 2 ? 0 : layers.radiance[pixel][1];
    return sum / side;
  };
  EXPECT_LT(spilled(), 0.02) << "in focus at the target";
  // Twice as far as the focus, the circle is as wide as the lens: 10 pixels in radius. 2 r / 3π crosses the
  // edge.
  scene.camera.focus = 5;
  EXPECT_NEAR(spilled(), 2 * 10 / (3 * M_PI), 0.1);
}

TEST(Roll, TurnsThePictureTheOtherWay) {
  Scene scene = stage();
  scene.camera = {.position = Vec3{0, 1, 5}, .target = Vec3{0, 1, 0}, .roll = 90};
  World world(scene, onCpu);
  const PicturePoint above = View(world).project({0, 1.5, 0}).value();
  EXPECT_GT(above.x, side / 2 + 3);
  EXPECT_NEAR(above.y, side / 2.0, 1e-3);
}

TEST(CameraFile, GivesThePlaceTheAimAndTheAngle) {
  const ScratchFolder folder;
  // Turned by 90° about y, so it looks along -x.
  folder.write("shot.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"camera": 0, "translation": [4, 0.5, 0.25], "rotation": [0, 0.70710678, 0, 0.70710678]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]})");
  World world(
      loadScene(folder.write(
          "shot.toml",
          "[domain]\nsize = [1, 1, 1]\ncell = 0.1\n[time]\nduration = 1\n[camera]\nfile = 'shot.gltf'")),
      onCpu);
  const Camera pose = View(world).pose();
  EXPECT_NEAR(pose.position.value().x, 4, 1e-5);
  EXPECT_LT(pose.target.value().x, 1);
  EXPECT_NEAR(pose.target.value().z, 0.25, 1e-5);
  EXPECT_NEAR(pose.fov, 0.5 * 180 / M_PI, 1e-3);
}

TEST(LightKeyframes, DimALight) {
  Scene scene = stage();
  scene.lights[0].keyframes = {{.time = 0}, {.time = 0.2, .intensity = 0.2}};
  World world(scene, onCpu);
  View view(world);
  for (const auto& [time, intensity] : {std::pair{0.0, 1.0}, {0.1, 0.6}, {0.3, 0.2}}) {
    world.advanceTo(time);
    EXPECT_NEAR(view.renderLayers().radiance[0][1], 0.5 * intensity, 0.005) << "at " << time;
  }
}

TEST(Transparent, LeavesTheSolidItsMatteAndItsShadow) {
  Scene scene = stage();
  scene.lights = {{.direction = Vec3{1, -1, 0}}};
  scene.solids = {{.shape = boxBetween({0.2, 0, 0.3}, {0.5, 0.25, 0.7})}};
  scene.render.transparent = true;
  const Layers layers = layersOf(scene);
  const std::size_t box = pixelAt(16, 24);
  const std::size_t shade = pixelAt(30, 24);
  const std::size_t bare = pixelAt(44, 4);
  EXPECT_NEAR(layers.alpha.at(box), 1, 1e-3);
  EXPECT_THAT(layers.mattes.at(box), testing::ElementsAre(0, testing::FloatNear(1, 1e-3), 0));
  EXPECT_GT(layers.radiance[box][1], 0.1);
  EXPECT_LT(layers.shadow.at(shade)[1], 0.05);
  EXPECT_GT(layers.alpha[shade], 0.95);
  EXPECT_NEAR(layers.shadow[bare][1], 1, 0.02);
  EXPECT_LT(layers.alpha[bare], 0.02);
  EXPECT_LT(layers.radiance[bare][1], 0.02);
}

TEST(MeshMaterials, ColourEachTriangleAndFollowItsTexture) {
  const auto halves = std::make_shared<Texture>(Texture{4, 1, {{0, 1, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 1}}});
  const auto sheet = std::make_shared<Mesh>(
      Mesh{.vertices = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}},
           .triangles = {{0, 1, 2}, {0, 2, 3}},
           .materials = {{.color = {0.6, 0, 0}}, {.color = {1, 0.5, 0.25}, .colors = halves}},
           .paints = {{0}, {1, {0, 0, 1, 1, 1, 0}}}});
  Scene scene = stage();
  scene.solids = {{.shape = {.kind = ShapeKind::mesh, .position = {0, 0.1, 0}, .mesh = sheet},
                   .paint = {.fromMesh = true}}};
  const Layers layers = layersOf(scene);
  const auto near = [](float red, float green, float blue) {
    return testing::Pointwise(testing::FloatNear(0.04f), std::array{red, green, blue});
  };
  EXPECT_THAT(layers.radiance[pixelAt(12, 36)], near(0.6f, 0, 0));
  EXPECT_THAT(layers.radiance[pixelAt(12, 3)], near(0, 0.5f, 0));
  EXPECT_THAT(layers.radiance[pixelAt(36, 12)], near(0, 0, 0.25f));
}

TEST(MeshMaterials, ComeFromAGltfFileTheRightWayUpUnlessTheSceneGivesAColour) {
  const ScratchFolder folder;
  writePng({2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255}},
           folder.path() / "quarters.png");
  // A level square as a fan, and then its places in the texture, whose top lies toward -z.
  const std::array<float, 20> numbers{0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0};
  folder.write("square.bin", std::string(reinterpret_cast<const char*>(numbers.data()), sizeof numbers));
  folder.write("square.gltf",
               R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
    "textures": [{"source": 0}], "images": [{"uri": "quarters.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}],
    "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": "square.bin", "byteLength": 80}]})");
  const std::string file = folder.write("square.toml", R"(
    domain = {size = [1, 1, 1], cell = 0.1}
    time = {duration = 1}
    solid = [{shape = "mesh", file = "square.gltf", position = [0, 0.1, 0]}])");
  Scene scene = stage();
  scene.solids = loadScene(file).solids;
  const Layers layers = layersOf(scene);
  EXPECT_GT(layers.albedo[pixelAt(11, 11)][0], 0.9);
  EXPECT_GT(layers.albedo[pixelAt(36, 11)][1], 0.9);
  EXPECT_GT(layers.albedo[pixelAt(11, 36)][2], 0.9);
  scene.solids = loadScene(file, {"solid[0].color=[0.2, 0.2, 0.2]"}).solids;
  EXPECT_NEAR(layersOf(scene).albedo[pixelAt(11, 11)][0], 0.2, 0.01);
}

/// The share of a tank that foam and spray cover, seen from above: the mean over half a second.
double foamCover(Scene scene, double end, double fps) {
  const auto [length, height, width] = scene.domain.size;
  scene.whitewater = {.enabled = true, .capacity = 1'000'000};
  scene.camera = fromAbove(length / 2, width / 2, 0.3, side, width / side);
  scene.render = {.size = {int(side * length / width), side}, .samples = 1};
  World world(scene, onCpu);
  View view(world);
  double cover = 0;
  for (int frame = 1; frame <= end * fps; ++frame) {
    world.advanceTo(frame / fps);
    if (frame % int(fps / 10) != 0 || frame <= (end - 0.5) * fps) continue;
    const Layers layers = view.renderLayers();
    for (const auto& matte : layers.mattes) cover += matte[2] / (5.0 * double(layers.mattes.size()));
  }
  return cover;
}

void expectSteadyCover(Scene scene, double end) {
  const double usual = foamCover(scene, end, 30);
  expectFigureOver("share of the tank, at 30 fps", usual, 0.01);
  expectFigure("at 480 fps, over that", foamCover(scene, end, 480) / usual, 1, 0.3);
  scene.domain.cell /= 2;
  expectFigure("with cells half as large, over that", foamCover(scene, end, 30) / usual, 1, 0.3);
}

TEST(FoamCover, OfADamBreakChangesLittleWithTheCellAndTheFrameRate) {
  if (!isFullSize()) GTEST_SKIP() << "scripts/validate runs it";
  Scene scene = damScene(0.04);
  scene.time.step.reset();
  expectSteadyCover(scene, 2);
}

TEST(FoamCover, UnderAJetChangesLittleWithTheCellAndTheFrameRate) {
  Scene scene = tank({2.4, 1, 1.2}, quickOrFull(0.06, 0.04), 0.5);
  scene.emitters = {
      {.position = {0.6, 0.7, 0.6}, .direction = {0.5, -1, 0}, .radius = 0.12, .speed = 2.5, .noise = 0.1}};
  expectSteadyCover(scene, quickOrFull(1.0, 1.5));
}

TEST(Wetness, DarkensWhereLiquidHasBeenMovesWithTheSolidAndDries) {
  // A block stands half in a pool, is lifted out, and is then seen from the side.
  Scene scene = tank({0.6, 1, 0.6}, 0.025, 0.2);
  scene.solids = {{.shape = boxBetween({0.2, 0.1, 0.2}, {0.4, 0.3, 0.4}),
                   .color = {0.5, 0.5, 0.5},
                   .keyframes = {{0.1}, {0.9, Vec3{0.3, 0.7, 0.3}}}}};
  scene.surface.wetness = 3;
  scene.lights = {{.kind = LightKind::environment}};
  scene.camera = {.position = Vec3{0.3, 0.7, 3}, .target = Vec3{0.3, 0.7, 0.4}, .fov = 4};
  scene.render.size = {side, side};
  World world(scene, onCpu);
  View view(world);
  const auto lowerOverUpper = [&](double time) {
    world.advanceTo(time);
    const Layers layers = view.renderLayers();
    return layers.albedo[pixelAt(24, 36)][1] / layers.albedo[pixelAt(24, 4)][1];
  };
  const double fresh = lowerOverUpper(1);
  EXPECT_LT(fresh, 0.8);
  EXPECT_GT(lowerOverUpper(2.5), fresh + 0.02);
  EXPECT_NEAR(lowerOverUpper(4.5), 1, 0.01);
}

}  // namespace
}  // namespace meniscus
