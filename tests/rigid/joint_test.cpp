// Masses, locks and joints in an empty tank, against textbook mechanics.
#include <gmock/gmock.h>

#include <glm/glm.hpp>
#include <numbers>

#include "core/vectors.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

constexpr double gravity = 9.81;
constexpr double twoPi = 2 * std::numbers::pi;

Scene inRoom(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return sceneFromText("domain = { size = [2, 2, 1], cell = 0.1 }\ntime = { duration = 10 }\n" + text,
                       overrides);
}

double heightOfBody(World& world) { return bodyOf(world).position.y; }

const std::string onASpring = R"(
solid = [{ name = "bob", size = [0.2, 0.2, 0.2], position = [1, 1, 0.5], mass = 2 }]
joint = [{ kind = "spring", solid = "bob", anchor = [1, 1.8, 0.5], stiffness = 200 }])";

TEST(Spring, SwingsAboutItsSagWithHookesPeriodAndKeepsItsAmplitude) {
  World world(inRoom(onASpring), onCpu);
  const Series height(world, 4, 0.01, heightOfBody);
  const double sag = 2 * gravity / 200;
  EXPECT_THAT(height.periods(1 - sag),
              testing::AllOf(testing::SizeIs(testing::Ge(8)),
                             testing::Each(testing::DoubleNear(twoPi * 0.1, 0.003))));
  EXPECT_NEAR(*std::min_element(height.values.end() - 70, height.values.end()), 1 - 2 * sag, 0.02 * sag);
}

TEST(Spring, DecaysByItsDamping) {
  World world(inRoom(onASpring, {"joint[0].damping=2"}), onCpu);
  world.advanceTo(3 * twoPi / std::sqrt(100 - 0.25));
  const double sag = 2 * gravity / 200;
  EXPECT_NEAR((heightOfBody(world) - 1) / sag + 1, std::exp(-0.5 * world.time()), 0.01);
}

TEST(Spring, FarTooStiffForTheStepStaysNearItsRest) {
  World world(inRoom(onASpring, {"joint[0].stiffness=1e6"}), onCpu);
  EXPECT_THAT(Series(world, 3, 1.0 / 24, heightOfBody).values, testing::Each(testing::DoubleNear(1, 1e-3)));
}

TEST(Spring, BetweenTwoBodiesKeepsTheirMomentumAndSwingsWithTheirReducedMass) {
  World world(inRoom(R"(
solid = [{ name = "a", shape = "sphere", radius = 0.1, position = [0.6, 1, 0.5], mass = 1 },
         { name = "b", shape = "sphere", radius = 0.1, position = [1.4, 1, 0.5], mass = 3 }]
joint = [{ kind = "spring", solid = "a", other = "b", anchor = [0, 0, 0], length = 0.6, stiffness = 30 }])",
                     {"domain.gravity=[0,0,0]"}),
              onCpu);
  const Series length(world, 3, 0.01,
                      [](World& now) { return now.body("b").position.x - now.body("a").position.x; });
  EXPECT_NEAR(length.periods(0.6).at(2), twoPi * std::sqrt(0.75 / 30), 0.005);
  EXPECT_NEAR((world.body("a").position.x + 3 * world.body("b").position.x) / 4, 1.2, 0.002);
}

TEST(Rope, IsSlackUntilItsLengthAndThenSwingsAsAPendulum) {
  const std::string text = R"(
solid = [{ name = "bob", shape = "sphere", radius = 0.05, position = [1, 1.5, 0.5], density = 3000 }]
joint = [{ kind = "rope", solid = "bob", anchor = [1, 1.9, 0.5], length = 1 }])";
  World dropped(inRoom(text), onCpu);
  dropped.advanceTo(0.3);
  EXPECT_NEAR(heightOfBody(dropped), 1.5 - gravity * 0.3 * 0.3 / 2, 1e-3);
  dropped.advanceTo(1.5);
  EXPECT_NEAR(heightOfBody(dropped), 0.9, 2e-3);

  World swung(inRoom(text, {"solid[0].position=[1.1,0.905,0.5]"}), onCpu);
  const Series sway(swung, 5, 0.02, [](World& now) { return bodyOf(now).position.x; });
  EXPECT_NEAR(sway.periods(1).at(1), twoPi / std::sqrt(gravity), 0.01);
  EXPECT_NEAR(*std::max_element(sway.values.begin() + 150, sway.values.end()), 1.1, 0.005);
}

TEST(Hinge, MakesAPendulumOfTheGivenCentreOfMassAndInertia) {
  World world(inRoom(R"(
joint = [{ kind = "hinge", solid = "bar", point = [0, 0.4, 0], axis = [0, 0, 1] }]
[[solid]]
name = "bar"
size = [0.1, 0.8, 0.1]
position = [1, 1, 0.5]
rotation = [0, 0, 5]
velocity = [0, 0, 1]
mass = 3
center_of_mass = [0, -0.2, 0]
inertia = [0.1, 0.1, 0.25])"),
              onCpu);
  const Series angle(world, 5, 0.02, [](World& now) { return bodyOf(now).rotation.z; });
  EXPECT_NEAR(angle.periods().at(2), twoPi * std::sqrt((0.25 + 3 * 0.6 * 0.6) / (3 * gravity * 0.6)), 0.008);
  EXPECT_NEAR(*std::max_element(angle.values.begin() + 150, angle.values.end()), 5, 0.25);
  EXPECT_NEAR(bodyOf(world).position.z, 0.5, 1e-3);
}

TEST(Hinge, OnACarriedSolidTakesItsBodyAlong) {
  World world(inRoom(R"(
solid = [{ name = "flap", size = [0.1, 0.4, 0.3], position = [0.5, 1, 0.5], density = 800, velocity = [0.5, 0, 0] },
         { name = "cart", size = [0.2, 0.2, 0.2], keyframes = [{ time = 0, position = [0.5, 1.4, 0.5] }, { time = 2, position = [1.5, 1.4, 0.5] }] }]
joint = [{ kind = "hinge", solid = "flap", point = [0, 0.2, 0], other = "cart", axis = [0, 0, 1] }])"),
              onCpu);
  world.advanceTo(1.6);
  EXPECT_LT(length(toVector(bodyOf(world).position) - glm::dvec3(1.3, 1, 0.5)), 0.005);
}

TEST(Slider, LetsABodyRunDownItsAxisAndNoOtherWay) {
  World world(inRoom(R"(
solid = [{ name = "bead", size = [0.2, 0.1, 0.1], position = [0.3, 1.7, 0.5], mass = 1, torque = [1, 1, 1] }]
joint = [{ kind = "slider", solid = "bead", axis = [4, -3, 0] }])"),
              onCpu);
  world.advanceTo(0.6);
  const glm::dvec3 travel = 0.6 * gravity * 0.6 * 0.6 / 2 * glm::dvec3(0.8, -0.6, 0);
  EXPECT_LT(length(toVector(bodyOf(world).position) - glm::dvec3(0.3, 1.7, 0.5) - travel), 0.003);
  EXPECT_LT(length(toVector(bodyOf(world).rotation)), 0.05);
}

TEST(Locks, HoldTheirAxesAndLeaveTheRest) {
  World world(inRoom(R"(
[[solid]]
name = "box"
size = [0.2, 0.2, 0.2]
position = [0.5, 1, 0.5]
mass = 4
inertia = [0.5, 0.5, 0.5]
velocity = [0.3, 1, 1]
angular_velocity = [50, 50, 20]
torque = [1, 1, 0.25]
lock = ["y", "z", "rx", "ry"])"),
              onCpu);
  world.advanceTo(1);
  const BodyReading box = bodyOf(world);
  EXPECT_LT(length(toVector(box.position) - glm::dvec3(0.8, 1, 0.5)), 1e-5);
  EXPECT_LT(length(toVector(box.rotation) - glm::dvec3(0, 0, 20 + glm::degrees(0.25))), 0.05);
  EXPECT_LT(length(toVector(box.angularVelocity.value()) - glm::dvec3(0, 0, 20 + glm::degrees(0.5))), 1.0);
}

TEST(Joints, ThatCannotWorkAreRefusedByKey) {
  using Fault = std::pair<const char*, const char*>;
  for (const auto& [change, key] : {Fault{R"(joint[0].solid="bub")", "joint[0].solid"},
                                    {R"(joint[0].other="bob")", "joint[0].other"},
                                    {"joint[0].stiffness=0", "joint[0].stiffness"},
                                    {"joint[0].damping=-1", "joint[0].damping"},
                                    {R"(joint[0].kind="hinge")", "axis"},
                                    {"solid[0].density=500", "solid[0].mass"},
                                    {"solid[0].inertia=[1,0,1]", "solid[0].inertia"},
                                    {R"(solid[0].lock=["w"])", "solid[0].lock"},
                                    {R"(probe[0]={name="p",kind="wall"})", "side"},
                                    {R"(probe[0]={name="p",parent="bub"})", "probe[0].parent"}}) {
    const std::vector<std::string> overrides{change};
    EXPECT_THAT([&] { World(inRoom(onASpring, overrides), onCpu); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(key)));
  }
}

}  // namespace
}  // namespace meniscus::test
