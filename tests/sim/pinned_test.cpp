// The bits of whole scenes, so that a change which should move nothing is seen to move nothing. A change that
// means to move them updates the hashes here, and its commit says why.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "io/scene/scene_settings.h"
#include "meniscus/view.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ == 12 && defined(NDEBUG)
constexpr bool isBuiltAsInCi = true;
#else
constexpr bool isBuiltAsInCi = false;
#endif

class Pinned : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!isBuiltAsInCi) GTEST_SKIP() << "the hashes are those of a release build by GCC 12 for x86-64";
    // The C library, too, chooses its code by the processor.
    if ((hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "this processor has no AVX2";
    hwy::SetSupportedTargetsForTest(GetParam() == "scalar" ? HWY_SCALAR : HWY_AVX2 | HWY_SCALAR);
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static World after(double seconds, const Scene& scene) {
    World world(scene, onCpu);
    EXPECT_EQ(world.device().details, GetParam() == "scalar" ? "1 thread, no SIMD" : "1 thread, AVX2");
    world.advanceTo(seconds);
    return world;
  }

  static void expectHash(const std::string& hash, const char* ofScalar, const char* ofAvx2) {
    EXPECT_EQ(hash, GetParam() == "scalar" ? ofScalar : ofAvx2);
  }
};
INSTANTIATE_TEST_SUITE_P(, Pinned, testing::Values("scalar", "avx2"),
                         [](const auto& kind) { return kind.param; });

Scene damWithBodies() {
  Scene scene = damScene(0.1);
  scene.solids = {{.shape = sphereAt({1.3, 0.3, 0.4}, 0.25), .material = Material::glass, .density = 500},
                  {.shape = boxBetween({1.7, 0, 0.3}, {2.1, 0.3, 0.7}), .density = 2000},
                  {.shape = boxBetween({0.3, 0.5, 0.2}, {0.6, 1, 0.6}),
                   .keyframes = {{0}, {0.5, Vec3{0.7, 0.4, 0.5}, Vec3{0, 40, 10}}}}};
  return scene;
}

TEST_P(Pinned, Dam) {
  expectHash(after(0.5, damScene(0.08)).stateHash(), "f9f809d23f391e8d", "480bf3a71867bd1b");
}

TEST_P(Pinned, DamWithFlip) {
  Scene scene = damScene(0.1);
  scene.liquid.transfer = Transfer::flip;
  expectHash(after(0.5, scene).stateHash(), "334040f53dad656d", "e3125616b6f2ac96");
}

TEST_P(Pinned, Bodies) {
  expectHash(after(0.5, damWithBodies()).stateHash(), "a67e288ddcca7c1f", "221b8e4f53bce787");
}

TEST_P(Pinned, ViscosityAndTension) {
  Scene scene = tank({0.03, 0.03, 0.03}, 0.002);
  scene.liquid = presetLiquid(LiquidPreset::honey);
  scene.fills = {{sphereAt({0.015, 0.008, 0.014}, 0.007), {0.05, -0.2, 0}}};
  expectHash(after(0.05, scene).stateHash(), "bbe02573e73aabf9", "977e3e5bbbae9714");
}

TEST_P(Pinned, EmitterWithWhitewater) {
  Scene scene = tank({1, 1, 1}, 0.0625, 0.3);
  scene.emitters = {{.position = {0.4, 0.8, 0.5}, .direction = {0.3, -1, 0}, .radius = 0.1, .speed = 4}};
  scene.whitewater.enabled = true;
  scene.render = {.size = {48, 32}, .samples = 1};
  World world = after(0.4, scene);
  ASSERT_GT(world.measure().whitewater.value().bubbles, 0);
  // The state's hash leaves whitewater out, and a picture does not.
  const Image picture = world.render();
  expectHash(digestOf(world.stateHash() + std::string(picture.rgba.begin(), picture.rgba.end())),
             "461693551a420b17", "29592773032b80b9");
}

TEST_P(Pinned, Picture) {
  Scene scene = damWithBodies();
  scene.render = {.size = {64, 36}, .samples = 2};
  scene.camera.shutter = 0.5;
  World world = after(0.3, scene);
  const auto radiance = View(world).renderLayers().radiance;
  expectHash(digestOf({reinterpret_cast<const char*>(radiance.data()), radiance.size() * sizeof radiance[0]}),
             "3d09920fb2064bca", "ee14366d336438fc");
}

}  // namespace
}  // namespace meniscus::test
