#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "meniscus/scene.h"

namespace meniscus {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

Scene emptyTank() { return {.domain = {.size = {1, 1, 1}, .cell = 0.1}, .time = {.duration = 1}}; }

Scene furnishedTank() {
  Scene scene = emptyTank();
  scene.time.step = 0.01;
  const auto triangle = std::make_shared<Mesh>(Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  scene.fills = {{.shape = {.size = {1, 1, 1}}},
                 {.shape = {.kind = ShapeKind::capsule, .radius = 1, .height = 1}}};
  scene.solids = {{.shape = {.kind = ShapeKind::mesh, .mesh = triangle}}};
  scene.probes = {{"a", ProbeKind::pressure},
                  {"b", ProbeKind::volume, {.kind = ShapeKind::sphere, .radius = 1}}};
  scene.camera = {Vec3{0, 1, 5}, Vec3{0, 0, 0}};
  scene.lights = {{LightKind::sun, Vec3{0, -1, 0}}, {LightKind::sky}};
  return scene;
}

std::string verdict(const Scene& scene) {
  try {
    validate(scene);
    return "valid";
  } catch (const SceneError& error) {
    EXPECT_THAT(error.what(), StartsWith(error.key() + ": "));
    return error.what();
  }
}

std::string verdictAfter(const std::function<void(Scene&)>& change) {
  Scene scene = furnishedTank();
  change(scene);
  return verdict(scene);
}

auto refuses(const std::string& key, const std::string& words) {
  return AllOf(StartsWith(key + ": "), HasSubstr(words));
}

using Members = std::vector<std::pair<std::string, double*>>;

void expectRefusedByName(Scene& scene, const Members& members, double value, const std::string& name) {
  for (const auto& [key, member] : members) {
    const double valid = std::exchange(*member, value);
    EXPECT_THAT(verdict(scene), refuses(key, name));
    *member = valid;
  }
}

TEST(Validate, AcceptsATankWithOrWithoutContents) {
  EXPECT_EQ(verdict(emptyTank()), "valid");
  EXPECT_EQ(verdict(furnishedTank()), "valid");
}

TEST(Validate, RefusesNanInfinityZeroAndNegativeByName) {
  Scene scene = furnishedTank();
  const Members positive{{"domain.size", &scene.domain.size.y},
                         {"domain.cell", &scene.domain.cell},
                         {"time.duration", &scene.time.duration},
                         {"time.fps", &scene.time.fps},
                         {"time.step", &*scene.time.step},
                         {"liquid.density", &scene.liquid.density},
                         {"liquid.pressure_tolerance", &scene.liquid.pressureTolerance},
                         {"fill[0].size", &scene.fills[0].shape.size.z},
                         {"fill[1].radius", &scene.fills[1].shape.radius},
                         {"fill[1].height", &scene.fills[1].shape.height},
                         {"solid[0].scale", &scene.solids[0].shape.scale},
                         {"probe[1].radius", &scene.probes[1].shape.radius},
                         {"camera.fov", &scene.camera.fov}};
  const Members finite{{"domain.gravity", &scene.domain.gravity.x},
                       {"liquid.flip_ratio", &scene.liquid.flipRatio},
                       {"domain.roughness_height", &scene.domain.roughnessHeight},
                       {"solid[0].roughness_height", &scene.solids[0].roughnessHeight},
                       {"fill[0].position", &scene.fills[0].shape.position.x},
                       {"fill[0].rotation", &scene.fills[0].shape.rotation.y},
                       {"fill[1].velocity", &scene.fills[1].velocity.z},
                       {"solid[0].color", &scene.solids[0].color.green},
                       {"probe[0].position", &scene.probes[0].shape.position.y},
                       {"camera.position", &scene.camera.position->x},
                       {"camera.target", &scene.camera.target->z},
                       {"light[0].direction", &scene.lights[0].direction->x},
                       {"light[1].color", &scene.lights[1].color.blue},
                       {"light[1].intensity", &scene.lights[1].intensity}};
  expectRefusedByName(scene, positive, 0, "zero");
  expectRefusedByName(scene, positive, -1, "negative");
  for (const Members& members : {positive, finite}) {
    expectRefusedByName(scene, members, notANumber, "NaN");
    expectRefusedByName(scene, members, infinity, "infinity");
    expectRefusedByName(scene, members, -infinity, "infinity");
    expectRefusedByName(scene, members, 1e300, "1e+300");
  }
}

TEST(Validate, BoundsTheGridOnBothSides) {
  const auto grid = [](double x, double y, double z) {
    return verdictAfter([&](Scene& scene) { scene.domain.size = {0.1 * x, 0.1 * y, 0.1 * z}; });
  };
  EXPECT_EQ(grid(1e6, 1e6, 1e6), "valid");
  EXPECT_THAT(grid(2, 1.9, 2), refuses("domain.cell", "at least 2 cells"));
  EXPECT_THAT(grid(2, 2, 1e6 + 1),
              refuses("domain.cell", "2 x 2 x 1000001 cells is over the limit of 1000000"));
}

TEST(Validate, BoundsFramesStepsAndPictures) {
  EXPECT_THAT(verdictAfter([](Scene& s) { s.time.duration = 1e4; }),
              refuses("time.duration", "300001 frames"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.time.step = 2e-9; }), refuses("time.step", "500000000 steps"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.render.size[1] = 8193; }), refuses("render.size", "8192"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.render.samples = 0; }), refuses("render.samples", "not 0"));
}

TEST(Validate, RefusesWhatContradictsItself) {
  EXPECT_THAT(verdictAfter([](Scene& s) { s.emitters = {{.radius = 50}}; }),
              refuses("emitter[0].radius", "diagonal"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.probes[1].name = "a"; }), refuses("probe[1].name", "probe[0]"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.probes[0].shape.position.y = 1.1; }),
              refuses("probe[0].position", "outside"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.camera.target = s.camera.position; }),
              refuses("camera.target", "camera.position"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.lights[1].kind = LightKind::sun; }),
              refuses("light[1].kind", "light[0]"));
  EXPECT_THAT(verdictAfter([](Scene& s) { s.lights[0].direction = Vec3{}; }),
              refuses("light[0].direction", "zero"));
}

TEST(Validate, RefusesABrokenMesh) {
  const auto withMesh = [](const Mesh& mesh) {
    return verdictAfter([&](Scene& scene) { scene.solids[0].shape.mesh = std::make_shared<Mesh>(mesh); });
  };
  EXPECT_THAT(withMesh({}), refuses("solid[0].file", "triangles"));
  EXPECT_THAT(withMesh({{{0, 0, 0}}, {{0, 0, 1}}}), refuses("solid[0].file", "does not exist"));
  EXPECT_THAT(withMesh({{{0, notANumber, 0}}, {{0, 0, 0}}}), refuses("solid[0].file", "NaN"));
}

TEST(FrameCount, IncludesBothEndsWhicheverWayTheProductRounds) {
  for (int hundredths = 1; hundredths <= 1000; ++hundredths) {
    ASSERT_EQ(frameCount({hundredths / 100.0, 100}), hundredths + 1);
  }
  EXPECT_EQ(frameCount({0.05, 30}), 2);
  EXPECT_THROW(frameCount({notANumber, 30}), SceneError);
}

}  // namespace
}  // namespace meniscus
