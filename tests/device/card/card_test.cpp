// The library and the program on least_card.cpp, sound and failing.
#include <dlfcn.h>
#include <fstream>

#include "apps/cli/program.h"
#include "meniscus/error.h"
#include "meniscus/view.h"
#include "support/images.h"
#include "support/scenes.h"

namespace meniscus::test {
namespace {

using testing::ThrowsMessage;

class LeastCard : public testing::Test {
 protected:
  void SetUp() override {
    set("VK_DRIVER_FILES", MENISCUS_CARD);
    if (dlopen("libvulkan_lvp.so", RTLD_NOW) == nullptr) GTEST_SKIP() << "no lavapipe";
    ASSERT_EQ(listDevices().size(), 2);
  }
  void TearDown() override {
    for (const char* name : changed_) unsetenv(name);
  }

  void set(const char* name, const std::string& value) {
    changed_.push_back(name);
    setenv(name, value.c_str(), 1);
  }

  /// Of 11 frames.
  Outcome callOnDam(const std::string& command, Arguments options) {
    scratch_.write("dam.toml", R"(
      domain = {size = [0.8, 0.6, 0.4], cell = 0.1}
      time = {duration = 0.1, fps = 100}
      fill = [{size = [0.4, 0.4, 0.4], position = [0.2, 0.2, 0.2]}]
      render = {size = [32, 24], samples = 1, view = "normals"})");
    options.insert(options.begin(), {command, "dam.toml", "-o", "out"});
    return call(options);
  }

 private:
  ScratchFolder scratch_;
  std::vector<const char*> changed_;
};

Scene damWithBall() {
  Scene scene = damScene(0.1);
  scene.solids.push_back(
      {.shape = sphereAt({1.2, 0.5, 0.5}, 0.3), .material = Material::glass, .density = 500});
  scene.render.size = {32, 24};
  scene.render.samples = 2;
  scene.camera.shutter = 0.5;
  return scene;
}

TEST_F(LeastCard, IsChosenAndDoesWhatTheCpuDoesUntilItIsLost) {
  World onCard(damWithBall(), {});
  World expected(damWithBall(), onCpu);
  EXPECT_EQ(onCard.device().name, "Least card");
  onCard.advanceTo(0.06);
  expected.advanceTo(0.06);
  const double energy = expected.measure(WithSurface::no).kineticEnergy;
  EXPECT_NEAR(onCard.measure(WithSurface::no).kineticEnergy, energy, 1e-3 * energy);
  EXPECT_LT(meanDifference(onCard.render(), expected.render()), 1);

  // A blurred frame has moved the ball by then, and puts it back as the error passes.
  set("CARD_LOST_AT_WAIT", "1");
  EXPECT_THAT([&] { onCard.render(); }, ThrowsMessage<DeviceError>(HasSubstr("was lost")));
  EXPECT_THAT([&] { onCard.advanceTo(1); }, ThrowsMessage<DeviceError>(HasSubstr("was lost")));
}

TEST_F(LeastCard, MakesAPictureOnItsSecondQueueWhileTheWorldSteps) {
  set("CARD_QUEUES", "2");
  set("CARD_OVERTAKEN", "0");
  Scene scene = damWithBall();
  scene.solids[0].shape.position = {1, 0.5, 0.5};
  scene.solids[0].material = Material::diffuse;
  // The caustics of more photons do not repeat to the bit on Mesa 22's lavapipe.
  scene.render = {.size = {32, 24}, .mode = RenderMode::realtime, .photons = 1};
  const auto film = [&](void (View::*render)()) {
    World world(scene, {});
    View view(world);
    std::vector<std::vector<std::uint8_t>> frames;
    for (int frame = 1; frame <= 4; ++frame) {
      (view.*render)();
      world.advanceTo(0.04 * frame);
      if (frame != 2) frames.push_back(view.image().rgba);
    }
    (view.*render)();  // And it may be dropped while the GPU is at it.
    return frames;
  };
  const auto inTurn = film(&View::render);
  EXPECT_STREQ(std::getenv("CARD_OVERTAKEN"), "0");
  EXPECT_TRUE(film(&View::beginRender) == inTurn);
  EXPECT_STRNE(std::getenv("CARD_OVERTAKEN"), "0");
  EXPECT_FALSE(inTurn.front() == inTurn.back());
}

TEST_F(LeastCard, IsOneOfTwoThatCanBeChosenByNumber) {
  std::ofstream("software.json")
      << R"({"file_format_version": "1.0.0", "ICD": {"library_path": "libvulkan_lvp.so", "api_version": "1.2.0"}})";
  set("VK_DRIVER_FILES", std::filesystem::absolute("software.json").string() + ':' + MENISCUS_CARD);
  EXPECT_THAT(call({"devices"}).out, HasSubstr("vulkan:0  Least card"));
  const auto nameOf = [](const DeviceOptions& options) {
    return World(damScene(0.2), options).device().name;
  };
  EXPECT_EQ(nameOf({.kind = DeviceKind::vulkan, .card = 0}), "Least card");
  EXPECT_THAT(nameOf({.kind = DeviceKind::vulkan, .card = 1}), HasSubstr("llvmpipe"));
  EXPECT_EQ(nameOf({.kind = DeviceKind::vulkan, .localRank = 1}), "Least card") << "ranks share the best";

  EXPECT_THAT(callOnDam("simulate", {"--device", "vulkan:1", "--set", "time.duration=0.01"}).out,
              HasSubstr("llvmpipe"));
  expectExit(callOnDam("simulate", {"--device", "vulkan:2"}), 1, "the last is vulkan:1");
  expectExit(callOnDam("simulate", {"--device", "vulkan:-1"}), 2, "vulkan:N");
}

TEST_F(LeastCard, MayBeLostWhileAWorldIsMadeOrStepped) {
  for (const char* fault : {"CARD_LOST_AT_SUBMIT", "CARD_LOST_AT_WAIT"}) {
    for (const int call : {1, 2, 6}) {
      set(fault, std::to_string(call));
      EXPECT_THAT([] { World(damScene(0.2), onVulkan).advanceTo(1); },
                  ThrowsMessage<DeviceError>(HasSubstr("was lost")));
    }
    unsetenv(fault);
  }
}

TEST_F(LeastCard, RunsOutOfMemoryAndSaysWhatToChange) {
  const auto saysWhatToChange = ThrowsMessage<DeviceError>(
      testing::AllOf(HasSubstr("out of memory"), HasSubstr("domain.cell"), HasSubstr("render.size")));
  for (const char* mebibytes : {"0", "2", "8"}) {
    set("CARD_MEBIBYTES", mebibytes);
    EXPECT_THAT([] { World(damScene(0.04), onVulkan).advanceTo(1); }, saysWhatToChange) << mebibytes;
  }

  World world(damScene(0.2), onVulkan);
  View view(world);
  view.setSettings({.size = {1920, 1080}, .view = Shading::normals});
  EXPECT_THAT([&] { view.render(); }, saysWhatToChange);
  view.setSettings({.size = {32, 24}, .view = Shading::normals});
  view.render();
  EXPECT_EQ(view.image().width, 32);
}

TEST_F(LeastCard, LostInARunLeavesItsFramesAndTheirVideo) {
  set("CARD_LOST_AT_WAIT", "60");
  expectExit(callOnDam("run", {"--device", "vulkan"}), 1, "the Vulkan device was lost");
  const std::size_t frames = readReport()["frames"].size();
  EXPECT_THAT(frames, testing::AllOf(testing::Gt(1), testing::Lt(11)));
  EXPECT_EQ(namesIn("out/frames").size(), frames);
  EXPECT_EQ(framesInVideo(), std::to_string(frames));
}

TEST_F(LeastCard, LostInABakeLeavesACacheToResume) {
  set("CARD_LOST_AT_SUBMIT", "100");
  expectExit(callOnDam("simulate", {"--cache", "--checkpoint-every", "1", "--device", "vulkan"}), 1,
             "the Vulkan device was lost");
  unsetenv("CARD_LOST_AT_SUBMIT");
  expectExit(callOnDam("simulate", {"--resume"}), 0, "Resuming after frame");
  EXPECT_EQ(readReport()["frames"].size(), 11);
}

TEST_F(LeastCard, MissingOrFullLeavesTheLastRunAlone) {
  expectExit(callOnDam("run", {"--device", "cpu"}), 0);
  set("CARD_MEBIBYTES", "0");
  expectExit(callOnDam("run", {"--device", "vulkan"}), 1, "the Vulkan device is out of memory");
  set("VK_DRIVER_FILES", "no-driver.json");
  expectExit(callOnDam("run", {"--device", "vulkan"}), 1, "no Vulkan device was found");
  EXPECT_EQ(namesIn("out/frames").size(), 11);
  EXPECT_EQ(readReport()["frames"].size(), 11);
}

TEST_F(LeastCard, ThatFailsItsCheckIsPassedOverWithTheReason) {
  for (const auto& [fault, reason] :
       {std::pair("CARD_WILL_NOT_OPEN", "failed to start while opening Least card"),
        {"CARD_SKIPS_WORK", "gets a still pool wrong"},
        {"CARD_LOST_AT_SUBMIT", "was lost"}}) {
    set(fault, "1");
    expectExit(callOnDam("simulate", {}), 0, reason);
    EXPECT_EQ(readReport()["device"], "cpu");
    EXPECT_THAT(readReport()["warnings"].dump(), HasSubstr(reason));
    EXPECT_THAT(call({"devices"}).out,
                testing::ContainsRegex(std::string("left out: Least card.*") + reason));
    unsetenv(fault);
  }
}

TEST_F(LeastCard, TooSmallForTheSceneOrItsPicturesIsPassedOver) {
  const Arguments large{"--set",  "render.size=[800,600]", "--set", "time.duration=0.01", "--cache",
                        "--force"};
  for (const auto& [limit, reason] : {std::pair("CARD_CLAIMED_MEBIBYTES", "and it has 12 MiB"),
                                      {"CARD_MEBIBYTES", "starting again on the CPU"}}) {
    set(limit, "12");
    expectExit(callOnDam("run", large), 0, reason);
    EXPECT_EQ(readReport()["device"], "cpu");
    EXPECT_EQ(framesInVideo(), "2");
    unsetenv(limit);
  }
  set("CARD_MEBIBYTES", "12");
  expectExit(call({"render", "out", "--force"}), 0, "going on with the CPU");
}

TEST_F(LeastCard, OrADriverThatIsLeftOutIsNamedWithTheReason) {
  EXPECT_THAT(call({"devices"}).out, Not(HasSubstr("left out")));
  set("CARD_MINOR_VERSION", "1");
  EXPECT_THAT(call({"devices"}).out, HasSubstr("Least card, since its driver lacks Vulkan 1.2"));
  std::ofstream("broken.json")
      << R"({"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "libgone.so"}})";
  set("VK_DRIVER_FILES", std::filesystem::absolute("broken.json"));
  EXPECT_THAT(call({"devices"}).out, HasSubstr("libgone.so"));
}

}  // namespace
}  // namespace meniscus::test
