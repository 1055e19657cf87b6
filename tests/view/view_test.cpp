// The public View: AOVs, motion blur, history and settings.
#include <gmock/gmock.h>

#include "meniscus/meniscus.h"
#include "support/every_device.h"
#include "support/figures.h"
#include "support/pictures.h"

namespace meniscus {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int side = 64;
constexpr double metresPerPixel = 0.025;

/// With no gravity, a ball of liquid glides along x at 3 m/s, and a cube along z at 1.5 m/s. Seen from above,
/// that is 4 pixels a frame to the right, and 2 down.
Scene gliders(RenderMode mode) {
  Scene scene = tank({1.6, 0.8, 1.6}, 0.05);
  scene.domain.gravity = {};
  scene.fills.push_back({sphereAt({0.5, 0.4, 0.4}, 0.15), {3, 0, 0}});
  scene.solids.push_back({.shape = {.position = {0.8, 0.3, 1.1}, .size = {0.2, 0.2, 0.2}},
                          .keyframes = {{0}, {1, Vec3{0.8, 0.3, 2.6}}}});
  scene.camera = fromAbove(0.8, 0.8, 0.4, side, metresPerPixel);
  scene.render = {.size = {side, side}, .mode = mode, .photons = 4096};
  return scene;
}

std::size_t pixelOf(const View& view, Vec3 point) {
  const PicturePoint place = view.project(point).value();
  return std::size_t(place.x) + std::size_t(place.y) * view.settings().size[0];
}

template <class Entry>
bool isFinite(const std::vector<Entry>& layer) {
  const std::span values(reinterpret_cast<const float*>(layer.data()), layer.size() * sizeof(Entry) / 4);
  return !values.empty() && std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool isAtRest(const Layers& layers) {
  return std::ranges::all_of(layers.motion, [](const auto& motion) {
    return motion == std::array{0.0f, 0.0f};
  });
}

TEST(Views, ThatOfTheCApiGivesTheDepthOfADrop) {
  mnWorldDef def = mnDefaultWorldDef();
  def.cell = 0.05;
  mnWorldId world{};
  ASSERT_EQ(mnCreateWorld(&def, &world), mn_ok);
  const mnShape drop = mnMakeSphere({0.5, 0.5, 0.5}, 0.2);
  mnWorld_AddLiquid(world, &drop, {}, nullptr);
  mnPictureDef wanted = mnDefaultPictureDef();
  wanted.width = wanted.height = 33;
  wanted.position = {0.5, 0.5, 2.5};
  wanted.target = drop.position;
  mnPicture picture{};
  ASSERT_EQ(mnWorld_Render(world, &wanted, &picture), mn_ok) << mnGetMessage();
  const auto* depths = static_cast<const float*>(picture.depths.data);
  EXPECT_NEAR(depths[33 * 33 / 2], 1.8, 0.01);
  EXPECT_EQ(depths[33 * 33 - 1], Layers::skyDepth);
  mnWorld_BeginTick(world, 0.1, MN_NO_BUDGET);
  EXPECT_EQ(mnWorld_Render(world, &wanted, &picture), mn_busy);
  EXPECT_EQ(mnDestroyWorld(world), mn_ok);
}

TEST(Views, FollowEditsAndAreComposedAgainstTheHostsDepth) {
  World world(gliders(RenderMode::realtime), onCpu);
  View view(world);
  view.render();
  world.remove(world.ids<Solid>()[0]);
  world.add(Solid{.shape = {.position = {1.2, 0.3, 0.4}, .size = {0.3, 0.2, 0.3}}, .color = {0.9, 0, 0}});
  world.addLiquid({sphereAt({0.5, 0.4, 1.1}, 0.15)});
  view.render();
  const Image picture = view.image();
  const std::size_t ofBox = pixelOf(view, {1.2, 0.4, 0.4});
  const std::size_t ofBall = pixelOf(view, {0.5, 0.55, 0.4});
  const std::size_t ofAdded = pixelOf(view, {0.5, 0.55, 1.1});
  EXPECT_GT(picture.rgba[4 * ofBox], picture.rgba[4 * ofBox + 1] + 50);

  // The host has something 3 cm behind the top of one ball, and as far before the other.
  const auto top = float(view.project({0.5, 0.55, 0.4})->depth);
  std::vector<float> depths(side * side, top + 1);
  depths[ofBall] = top + 0.03f;
  depths[ofAdded] = top - 0.03f;
  for (const Composed part : {Composed::liquid, Composed::everything}) {
    std::vector<std::uint8_t> rgba(picture.rgba.size());
    view.composeOver(rgba, depths, part);
    EXPECT_EQ(rgba[4 * ofBall + 2], picture.rgba[4 * ofBall + 2]);
    EXPECT_EQ(rgba[4 * ofAdded + 3], 0);
    EXPECT_EQ(rgba[4 * ofBox + 3], part == Composed::everything ? 255 : 0);
  }
  EXPECT_NEAR(static_cast<const float*>(view.sharePicture().depths.data)[ofAdded], top, 0.01);
  const auto [direct, landed, absorbed, escaped] = view.photonLedger();
  EXPECT_GT(landed, 0.01);
  EXPECT_NEAR(direct + landed + absorbed + escaped, 1, 0.02);
}

TEST(Views, GiveTheDepthNormalAndMotionOfLiquidAndSolids) {
  World world(gliders(RenderMode::offline), onCpu);
  View view(world);
  const Layers layers = view.renderLayers();
  const std::size_t cube = pixelOf(view, {0.8, 0.4, 1.1});
  EXPECT_NEAR(layers.depth[cube], 10, 1e-3);
  EXPECT_NEAR(layers.normal[cube][1], 1, 1e-5);
  EXPECT_NEAR(layers.albedo[cube][0], Solid{}.color.red, 0.02);
  EXPECT_NEAR(layers.motion[cube][0], 0, 0.01);
  EXPECT_NEAR(layers.motion[cube][1], -2, 0.01);

  const std::size_t ball = pixelOf(view, {0.5, 0.55, 0.4});
  EXPECT_NEAR(layers.depth[ball], 9.85, 0.025);
  EXPECT_NEAR(layers.motion[ball][0], -4 * 10 / 9.85, 0.03);
  EXPECT_NEAR(layers.motion[ball][1], 0, 0.01);
  EXPECT_EQ(layers.motion[pixelOf(view, {1.3, 0, 0.8})][0], 0) << "the floor";
}

TEST(Views, HaveFiniteAovsFromAnywhere) {
  Scene scene = smallPool(RenderMode::realtime, {32, 18});
  scene.solids.push_back({.shape = sphereAt({0.8, 0.4, 0.8}, 0.2), .material = Material::glass});
  World world(scene, onCpu);
  View view(world);
  // At the horizon, under water, inside glass and straight up; with no cut between them.
  const std::vector<Camera> cameras{{Vec3{-2, 0.4, 0.8}, Vec3{9, 0.4, 0.8}, 170},
                                    {Vec3{0.2, 0.2, 0.2}, Vec3{0, 0.5, 0}, 100},
                                    {Vec3{0.8, 0.4, 0.8}, Vec3{0, 0, 0}, 60},
                                    {Vec3{3, 1, 3}, Vec3{3, 2, 3}, 20}};
  for (const RenderMode mode : {RenderMode::realtime, RenderMode::offline}) {
    changeSettings(view, [&](Render& settings) { settings.mode = mode; });
    for (const Camera& camera : cameras) {
      view.setCamera(camera);
      const Layers layers = view.renderLayers();
      EXPECT_TRUE(isFinite(layers.radiance) && isFinite(layers.albedo) && isFinite(layers.normal) &&
                  isFinite(layers.depth) && isFinite(layers.motion))
          << "at a field of view of " << camera.fov;
    }
  }
  EXPECT_EQ(view.renderLayers().depth[0], Layers::skyDepth);
}

/// The variance, in pixels², of where an edge is spread along a line of pixels that crosses it.
double edgeVariance(const Layers& layers, std::size_t first, std::size_t stride, int pixels) {
  double total = 0;
  double mean = 0;
  double squares = 0;
  for (int step = 0; step < pixels; ++step) {
    const double change =
        layers.albedo[first + (step + 1) * stride][0] - layers.albedo[first + step * stride][0];
    total += change;
    mean += change * step;
    squares += change * step * step;
  }
  return squares / total - std::pow(mean / total, 2);
}

TEST(Views, BlurAnEdgeOverTheDistanceThatItMoves) {
  // Black ink and a black cube, above a white sheet, move 8 and 4 pixels while the shutter is open.
  Scene scene = gliders(RenderMode::offline);
  scene.time.fps = 15;
  scene.fills[0].shape = boxBetween({0.4, 0.3, 0.2}, {1.1, 0.5, 0.6});
  scene.liquid.absorption = {1e4, 1e4, 1e4};
  scene.solids[0].color = {};
  scene.solids.push_back({.shape = boxBetween({-1, 0, -1}, {3, 0.1, 3}), .color = {1, 1, 1}});
  scene.lights = {{.kind = LightKind::sky}};
  World world(scene, onCpu);
  View view(world);
  const Layers still = view.renderLayers();
  scene.camera.shutter = 1;
  view.setCamera(scene.camera);
  const Layers blurred = view.renderLayers();

  // An even spread over a length L has a variance of L² / 12.
  const auto lengthOfBlur = [&](Vec3 edge, std::size_t stride, int reach) {
    const std::size_t first = pixelOf(view, edge) - reach * stride;
    return std::sqrt(12 * (edgeVariance(blurred, first, stride, 2 * reach) -
                           edgeVariance(still, first, stride, 2 * reach)));
  };
  expectFigure("blur of the liquid's front, pixels", lengthOfBlur({1.1, 0.4, 0.4}, 1, 13), 8, 1);
  expectFigure("blur of its back, pixels", lengthOfBlur({0.4, 0.4, 0.4}, 1, 13), 8, 1);
  expectFigure("blur of a solid, pixels", lengthOfBlur({0.8, 0.4, 1.2}, side, 4), 4, 1);
}

TEST(OfflineFrame, DependsOnThePresentStateAloneAndLeavesItAsItIs) {
  Scene scene = gliders(RenderMode::offline);
  scene.solids[0] = {
      .shape = scene.solids[0].shape, .density = 500, .velocity = {0, 0, 1}, .torque = {1, 2, 0}};
  scene.camera.shutter = 0.5;
  scene.camera.keyframes = {{0}, {1, Vec3{2, 9, 2}}};
  scene.render = {.size = {32, 32}, .samples = 4, .restir = true};
  World pictured(scene, onCpu);
  World unseen(scene, {DeviceKind::cpu, 3});
  for (const double time : {0.0, 0.03, 0.06}) {
    pictured.advanceTo(time);
    unseen.advanceTo(time);
    if (time < 0.06) pictured.render();
  }
  EXPECT_EQ(pictured.stateHash(), unseen.stateHash());
  EXPECT_TRUE(pictured.render().rgba == unseen.render().rgba);
}

TEST(RealTime, ReplaysNoMotionWhenPausedOrCut) {
  World world(gliders(RenderMode::realtime), onCpu);
  View view(world);
  EXPECT_TRUE(isAtRest(view.renderLayers()));
  world.advanceTo(1.0 / 60);
  EXPECT_NEAR(view.renderLayers().motion[pixelOf(view, {0.8, 0.4, 1.1})][1], -1, 0.01);
  EXPECT_TRUE(isAtRest(view.renderLayers())) << "paused";
  world.advanceTo(2.0 / 60);
  view.cut();
  EXPECT_TRUE(isAtRest(view.renderLayers())) << "cut";

  view.setCamera(fromAbove(0.8 + 3 * metresPerPixel, 0.8, 0.4, side, metresPerPixel));
  EXPECT_NEAR(view.renderLayers().motion[pixelOf(view, {0.8, 0.4, 1.1})][0], 3, 0.01) << "the camera's own";
}

TEST(Views, RefineAnUpscaledPictureWhenPaused) {
  World world(gliders(RenderMode::realtime), onCpu);
  View view(world);
  changeSettings(view, [](Render& settings) { settings.quality = Quality::performance; });
  const Image truth = reference(world, view);
  const double atFirst = meanDifference(rendered(view), truth);
  const double refined = meanDifference(rendered(view, 48), truth);
  expectFigure("error after 48 frames over that of the first", refined / atFirst, 0, 0.5);
  view.setScale(0.4);
  EXPECT_LT(meanDifference(rendered(view), truth), 1.2 * refined) << "another scale keeps the history";
  view.cut();
  EXPECT_GT(meanDifference(rendered(view), truth), 1.5 * refined);
}

TEST(RealTime, LeavesNoGhostsAndInterpolatesWithoutTheSolver) {
  const Scene scene = gliders(RenderMode::realtime);
  World world(scene, onCpu);
  View view(world);
  rendered(view, 16);
  for (int frame = 1; frame <= 4; ++frame) {
    world.advanceTo((frame - 0.5) / 30);
    world.advanceTo(frame / 30.0);
    view.render();
  }
  const Image latest = view.image();
  View fresh(world);
  const Image truth = reference(world, view);
  EXPECT_LT(meanDifference(latest, truth), meanDifference(rendered(fresh), truth)) << "history must help";

  World earlier(scene, onCpu);
  for (int half = 1; half <= 7; ++half) earlier.advanceTo(half / 60.0);
  const Image halfWay = reference(earlier, view);
  const std::string state = world.stateHash();
  view.interpolate(0.5);
  EXPECT_EQ(world.stateHash(), state);
  EXPECT_LT(meanDifference(view.image(), halfWay), meanDifference(latest, halfWay));
  // The cube's front edge has moved on by one pixel since then.
  const std::size_t edge = 4 * pixelOf(view, {0.8, 0.4, 1.2 + 1.5 * 4 / 30 - 0.5 * metresPerPixel});
  ASSERT_GT(std::abs(latest.rgba[edge] - halfWay.rgba[edge]), 60);
  EXPECT_NEAR(view.image().rgba[edge], halfWay.rgba[edge],
              std::abs(latest.rgba[edge] - halfWay.rgba[edge]) / 2.5);
  view.interpolate(1);
  EXPECT_LT(meanDifference(view.image(), latest), 0.01);
}

TEST(Views, AreTheSameOnVulkan) {
  SKIP_WITHOUT_VULKAN();
  const auto picturesOn = [](const DeviceOptions& device) {
    Scene scene = gliders(RenderMode::offline);
    scene.camera.shutter = 1;
    scene.render.samples = 2;
    World world(scene, device);
    View view(world);
    std::vector<Image> pictures{rendered(view)};
    view.setSettings(
        {.size = {side, side}, .mode = RenderMode::realtime, .quality = Quality::quality, .photons = 4096});
    rendered(view, 2);
    view.setCamera(fromAbove(0.85, 0.8, 0.4, side, metresPerPixel));
    pictures.push_back(rendered(view));
    view.interpolate();
    pictures.push_back(view.image());
    view.setSettings({.size = {side, side}, .view = Shading::motion});
    pictures.push_back(rendered(view));
    return pictures;
  };
  const std::vector<Image> truth = picturesOn(onCpu);
  const std::vector<Image> pictures = picturesOn(onVulkan);
  for (std::size_t index = 0; index < truth.size(); ++index)
    EXPECT_LT(meanDifference(pictures[index], truth[index]), 0.5) << index;
}

TEST(DebugViews, ShowNormalsBricksAndMotion) {
  World world(gliders(RenderMode::offline), onCpu);
  View view(world);
  const auto colorAt = [&](Shading shading, Vec3 point) {
    changeSettings(view, [&](Render& settings) { settings.view = shading; });
    const Image image = rendered(view);
    const auto first = image.rgba.begin() + std::ptrdiff_t(4 * pixelOf(view, point));
    return std::vector<int>(first, first + 3);
  };
  using testing::ElementsAre, testing::Gt, testing::Lt;
  EXPECT_THAT(colorAt(Shading::normals, {1.3, 0, 0.8}), ElementsAre(128, 255, 128));
  EXPECT_THAT(colorAt(Shading::motion, {1.3, 0, 0.8}), ElementsAre(128, 128, 128));
  EXPECT_THAT(colorAt(Shading::motion, {0.5, 0.55, 0.4}),
              ElementsAre(Gt(220), testing::AllOf(Gt(125), Lt(130)), 128));
  EXPECT_THAT(colorAt(Shading::motion, {0.8, 0.4, 1.1}), ElementsAre(testing::_, Lt(50), 128));
  // Bricks are 0.2 m wide here.
  EXPECT_THAT(colorAt(Shading::bricks, {1.3, 0, 0.8}), ElementsAre(64, 64, 64));
  const int inOneBrick = colorAt(Shading::bricks, {0.49, 0.55, 0.43})[0];
  EXPECT_NEAR(colorAt(Shading::bricks, {0.51, 0.55, 0.43})[0], inOneBrick, 4);
  EXPECT_GT(std::abs(colorAt(Shading::bricks, {0.49, 0.55, 0.37})[0] - inOneBrick), 4);
}

TEST(View, FollowsKeyframesAndMapsPointsToPixelsAndBack) {
  Scene scene = smallPool(RenderMode::offline);
  scene.camera = {
      Vec3{0, 1, 4}, Vec3{0, 1, 0}, 90, {{0}, {0.1, Vec3{2, 1, 4}, Vec3{2, 1, 0}}, {0.2, {}, {}, 40}}};
  World world(scene, onCpu);
  const View view(world);
  const PicturePoint place = view.project({1, 2, 2}).value();
  EXPECT_NEAR(place.x, 32 + 9, 1e-3);
  EXPECT_NEAR(place.y, 18 - 9, 1e-3);
  EXPECT_NEAR(place.depth, 2, 1e-5);
  EXPECT_NEAR(view.sightline(place.x, place.y).direction.z, -2 / std::sqrt(6), 1e-5);
  EXPECT_NEAR(view.sightline(0, 0).origin.z, 4, 1e-5);
  EXPECT_FALSE(view.project({0, 1, 5}));

  world.advanceTo(0.1);
  EXPECT_NEAR(view.project({2, 1, 0})->x, 32, 1e-3);
  world.advanceTo(0.25);
  EXPECT_DOUBLE_EQ(view.pose().position->x, 2);
  EXPECT_DOUBLE_EQ(view.pose().fov, 40);
}

TEST(DefaultCamera, FramesAnEmitterWhereItsKeyframesTakeIt) {
  const auto heightOfTarget = [](const Emitter& emitter) {
    Scene scene = tank({1, 2, 1}, 0.1);
    scene.emitters = {emitter};
    World world(scene, onCpu);
    return View(world).pose().target->y;
  };
  const Vec3 high{0.5, 1.8, 0.5};
  EXPECT_EQ(heightOfTarget({.radius = 0.1, .keyframes = {{0, high}}}),
            heightOfTarget({.position = high, .radius = 0.1}));
}

TEST(View, TakesNewLooksAtOnceAndRefusesWhatIsWrong) {
  Scene scene = gliders(RenderMode::realtime);
  World world(scene, onCpu);
  View view(world);
  EXPECT_THROW(view.image(), InputError);
  ASSERT_GT(meanByte(rendered(view, 12)), 50);
  EXPECT_THAT(view.stageTimes(), testing::Contains(testing::Field(&StageTime::name, "upscale")));
  std::vector<std::uint8_t> bytes(std::size_t{4} * side * side);
  view.copyTo(bytes);
  EXPECT_TRUE(bytes == view.image().rgba);
  EXPECT_THROW(view.copyTo(std::span(bytes).first(4)), InputError);

  scene.lights = {{.intensity = 0}};
  view.setLooks(scene);
  EXPECT_EQ(meanByte(rendered(view)), 0);

  scene.solids.clear();
  EXPECT_THROW(view.setLooks(scene), SceneError);
  EXPECT_THROW(view.setScale(0), SceneError);
  EXPECT_THROW(view.setSettings({.size = {0, 1}}), SceneError);
  EXPECT_THAT(
      [&] {
        view.setCamera({.keyframes = {{1}, {1}}});
      },
      ThrowsMessage<SceneError>(HasSubstr("camera.keyframes[1].time")));
  changeSettings(view, [](Render& settings) { settings.size = {1, 3}; });
  EXPECT_EQ(rendered(view).height, 3);
}

}  // namespace
}  // namespace meniscus
