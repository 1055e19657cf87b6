// Liquid in and against solids that it cannot move.
#include <glm/gtc/quaternion.hpp>
#include <numeric>

#include "core/vectors.h"
#include "geometry/made_meshes.h"
#include "geometry/mesh/shape_mesh.h"
#include "support/extremes.h"
#include "support/solid_scenes.h"

namespace meniscus::test {
namespace {

using glm::dvec3;

constexpr double wall = 0.001;
constexpr double millilitres = 1e6;

dvec3 toVector(const std::array<float, 3>& value) { return {value[0], value[1], value[2]}; }

/// A cylindrical vessel, measured inside, and its liquid.
struct Vessel {
  /// `floor` is the middle of the inner floor.
  Solid& addTo(Scene& scene, Vec3 floor, double depth) const {
    scene.fills.push_back({{.kind = ShapeKind::cylinder,
                            .position = {floor.x, floor.y + depth / 2, floor.z},
                            .radius = bore / 2,
                            .height = depth}});
    const Vec3 centre{floor.x, floor.y + (height - wall) / 2, floor.z};
    return scene.solids.emplace_back(Solid{"vessel", cupAt(centre, bore / 2 + wall, height + wall, wall)});
  }

  /// From the middle of the inner floor, in the vessel's axes.
  std::vector<dvec3> placesOf(const ParticleSnapshot& particles, const BodyReading& pose) const {
    const glm::dquat turn(glm::radians(meniscus::toVector(pose.rotation)));
    std::vector<dvec3> places;
    places.reserve(particles.positions.size());
    for (const auto& position : particles.positions)
      places.push_back((toVector(position) - meniscus::toVector(pose.position)) * turn +
                       dvec3(0, (height - wall) / 2, 0));
    return places;
  }
  std::vector<dvec3> placesIn(World& world) const { return placesOf(world.particles(), bodyOf(world)); }

  bool holds(dvec3 place) const {
    return std::hypot(place.x, place.z) < bore / 2 && place.y > 0 && place.y < height;
  }
  std::size_t heldIn(World& world) const {
    return std::ranges::count_if(placesIn(world), [&](dvec3 place) { return holds(place); });
  }

  /// Looks after every step, and returns the most particles that were ever missing.
  double mostLostUntil(World& world, double time) const {
    const std::size_t before = world.measure(WithSurface::no).particles;
    std::size_t fewest = before;
    while (world.stepToward(time)) fewest = minOrNan(fewest, heldIn(world));
    return before - fewest;
  }

  dvec3 centreOfLiquid(World& world) const {
    const std::vector<dvec3> places = placesIn(world);
    return std::accumulate(places.begin(), places.end(), dvec3(0)) / double(places.size());
  }

  double bore;
  double height;
};

template <class Path>
void addKeyframes(Solid& solid, double duration, double interval, const Path& offsetAt) {
  const Vec3 start = solid.shape.position;
  for (int key = 0; key * interval < duration + interval / 2; ++key)
    solid.keyframes.push_back({key * interval, Vec3{start.x + offsetAt(key * interval), start.y, start.z}});
}

double rmsSpeedAgainst(World& world, dvec3 velocity) {
  const ParticleSnapshot particles = world.particles();
  double squares = 0;
  for (const auto& own : particles.velocities) squares += std::pow(length(toVector(own) - velocity), 2);
  return std::sqrt(squares / double(particles.ids.size()));
}

void expectVolume(const std::string& name, World& world, double target) {
  expectFigure(name + ", ml", world.measure().volume.value() * millilitres, target, 0.02 * target);
}

TEST(Leak, AThinStillWallHoldsWhereverItLiesOnTheGrid) {
  const double cell = quickOrFull(0.005, 0.0025);
  const Vessel cup{0.07, 0.1};
  for (const double shift : {0.0, cell / 3}) {
    Scene scene = tank({0.1, 0.13, 0.1}, cell);
    cup.addTo(scene, {0.05 + shift, 0.01 + shift, 0.05 + shift}, 0.08);
    addProbe(scene, ProbeKind::height, {.position = {0.05, 0, 0.05}});
    World world(scene, onCpu);
    expectFigure(shift > 0 ? "moved by a third of a cell, particles lost" : "particles lost",
                 cup.mostLostUntil(world, quickOrFull(0.5, 30.0)), 0, 0);
    expectVolume("volume", world, 307.9);
    expectFigure("level, mm", 1000 * probeValue(world), 80, 1.6);
  }
}

TEST(Leak, AShakenCanKeepsEveryDrop) {
  const Vessel can{0.06, 0.12};
  const double shaking = quickOrFull(0.6, 10.0);
  Scene scene = tank({0.2, 0.15, 0.09}, quickOrFull(0.005, 0.0025));
  Solid& solid = can.addTo(scene, {0.1, 0.015, 0.045}, 0.06);
  const auto drum = [](float radius, float low, float high) {
    return turnedMesh({{0, low}, {radius, low}, {radius, high}, {0, high}});
  };
  solid.shape = {.kind = ShapeKind::mesh,
                 .position = solid.shape.position,
                 .mesh = std::make_shared<Mesh>(
                     together(drum(0.031, -0.0605, 0.0615), reversed(drum(0.03, -0.0595, 0.0605))))};
  addKeyframes(solid, shaking, 0.01, [](double time) { return 0.05 * std::sin(10 * pi * time); });

  World world(scene, onCpu);
  expectFigure("particles lost", can.mostLostUntil(world, shaking + quickOrFull(1.0, 3.0)), 0, 0);
  expectVolume("volume", world, 169.6);
}

TEST(Leak, ACarriedCupIsAStandingCupUntilItAccelerates) {
  const Vessel cup{0.07, 0.12};
  const double steady = quickOrFull(0.05, 1.0);
  const double easing = 0.28;  // One period of sloshing, which so leaves little of it.
  const double end = steady + easing + quickOrFull(0.14, 1.12);
  const auto travel = [&](double time) {
    const auto cube = [](double value) { return std::pow(std::max(value, 0.0), 3); };
    return 7 * time + 2 * (cube(time - steady) - cube(time - steady - easing)) / (6 * easing);
  };
  Scene scene = tank({travel(end) + 0.15, 0.15, 0.1}, 0.005);
  addKeyframes(cup.addTo(scene, {0.05, 0.02, 0.05}, 0.08), end + 0.01, 0.005, travel);
  scene.fills[0].velocity = {7, 0, 0};
  addProbe(scene, ProbeKind::height, {.position = {0.05 + travel(steady), 0, 0.05}});

  World world(scene, onCpu);
  double lost = cup.mostLostUntil(world, steady);
  expectFigure("RMS relative speed, m/s", rmsSpeedAgainst(world, {7, 0, 0}), 0, 0.007);
  expectFigure("level, mm", 1000 * probeValue(world), 80, 1.6);

  lost += cup.mostLostUntil(world, steady + easing);
  constexpr int looks = 28;
  double lag = 0;
  for (int look = 1; look <= looks; ++look) {
    lost += cup.mostLostUntil(world, std::lerp(steady + easing, end, double(look) / looks));
    lag -= cup.centreOfLiquid(world).x / looks;
  }
  // A slope s moves the centre of mass by s r² / (4 h).
  expectFigure("slope, degrees", glm::degrees(std::atan(lag * 4 * 0.08 / (0.035 * 0.035))), 11.52, 0.58);
  expectFigure("particles lost", lost, 0, 0);
}

TEST(Vessel, ThatRacesThroughTheGridStirsNothing) {
  const Vessel cup{0.04, 0.045};
  Scene scene = tank({2.4, 0.15, 0.1}, 0.005);
  scene.liquid.surfaceTension = 0;
  addKeyframes(cup.addTo(scene, {0.05, 0.02, 0.05}, 0.03), 0.32, 0.01, [](double time) { return 7 * time; });
  scene.fills[0].velocity = {7, 0, 0};
  World world(scene, onCpu);
  for (int frame = 1; frame <= 15; ++frame) world.advanceTo(0.02 * frame);
  EXPECT_LT(rmsSpeedAgainst(world, {7, 0, 0}), 0.001);
}

/// What a tilted cup loses in a second, if its rim is a sharp-crested weir with a parabolic notch.
double flowOverRim(double volume, double radius, double height, double tilt) {
  constexpr double dischargeCoefficient = 0.61;
  const double bore = std::numbers::pi * radius * radius;
  const double head = (volume / bore - height) * std::cos(tilt) + radius * std::sin(tilt);
  if (head <= 0) return 0;
  return dischargeCoefficient * std::numbers::pi / 2 * std::sqrt(9.81 * radius / std::sin(tilt)) * head *
         head;
}

TEST(Leak, ATippedCupSpillsOnlyOverItsRim) {
  const Vessel cup{0.07, 0.15};
  const double cell = 0.005;
  const double tipping = quickOrFull(2.5, 20.0);
  Scene scene = tank({0.22, 0.2, 0.1}, cell);
  scene.domain.open = {Side::minusY, Side::minusX};
  scene.liquid.surfaceTension = 0;
  cup.addTo(scene, {0.11, 0.025, 0.05}, 0.11).keyframes = {
      {0}, {0.6 * tipping, {}, Vec3{0, 0, 45}}, {tipping, {}, Vec3{0, 0, 60}}};

  World world(scene, onCpu);
  const double particlesAtFirst = cup.heldIn(world);
  std::vector<bool> wasHeld(particlesAtFirst, true);
  double throughWall = 0;
  double lastFullAngle = 0;
  // The head over a weir falls only as 1 / time. So the static answers, 48.8° and 344 ml, need the full
  // case's slow turn and long wait, and the quick case is held to the weir's.
  const double filled = std::numbers::pi * 0.035 * 0.035 * 0.11;
  double weirVolume = filled;
  double weirAngle = 0;
  for (double before = 0; world.stepToward(tipping + quickOrFull(2.0, 20.0)); before = world.time()) {
    const ParticleSnapshot particles = world.particles();
    const BodyReading pose = bodyOf(world);
    const std::vector<dvec3> places = cup.placesOf(particles, pose);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (wasHeld[particles.ids[i]] && !cup.holds(places[i]) && places[i].y < cup.height - cell / 2)
        ++throughWall;
      wasHeld[particles.ids[i]] = cup.holds(places[i]);
    }
    if (std::ranges::count(wasHeld, false) < 0.001 * particlesAtFirst) lastFullAngle = pose.rotation.z;
    weirVolume -=
        (world.time() - before) * flowOverRim(weirVolume, 0.035, cup.height, glm::radians(pose.rotation.z));
    if (weirVolume > 0.999 * filled) weirAngle = pose.rotation.z;
  }
  expectFigure("particles through the wall", throughWall, 0, 0);
  expectFigure("first spill, degrees", lastFullAngle, quickOrFull(weirAngle, 48.8), 2.44);
  expectFigure("kept, ml", cup.heldIn(world) * std::pow(cell / 2, 3) * millilitres,
               quickOrFull(weirVolume * millilitres, 344.0), 6.9);
}

TEST(Explosion, AJetClimbsAHollowTroughNoHigherThanItsSpeedAllows) {
  // A block less a quarter of a cylinder, whose lowest line is at the origin.
  constexpr uint arcs = 48;
  Mesh trough;
  for (const float z : {-0.15f, 0.15f}) {
    const uint first = trough.vertices.size();
    trough.vertices.insert(trough.vertices.end(), {{0.6f, -0.1f, z}, {0, -0.1f, z}});
    for (uint i = 0; i <= arcs; ++i)
      trough.vertices.push_back({0.5f * sin(pi / 2 * i / arcs), 0.5f - 0.5f * cos(pi / 2 * i / arcs), z});
    trough.vertices.push_back({0.6f, 0.5f, z});
    for (uint i = 1; i < arcs + 3; ++i) trough.triangles.push_back({first, first + i, first + i + 1});
  }
  for (uint i = 0, ring = arcs + 4; i < ring; ++i) {
    const uint next = (i + 1) % ring;
    trough.triangles.insert(trough.triangles.end(), {{i, next, ring + i}, {next, ring + next, ring + i}});
  }
  const double cell = quickOrFull(0.01, 0.005);
  Scene scene = tank({0.5, 0.4, 0.28}, cell);
  scene.solids.push_back({.shape = shapeOf(trough)});
  scene.solids[0].shape.position = {0, 0.02, 0.14};
  scene.emitters.push_back(
      {.position = {0.02, 0.036, 0.14}, .direction = {1, 0, 0}, .radius = 0.015, .speed = 2});

  for (Solid& solid : scene.solids) solid.slip = 1;
  World world(scene, onCpu);
  std::vector<dvec3> lastPlaces;
  double longestMove = 0;
  std::vector<double> births;
  std::vector<double> climbs;
  double sideways = 0;
  for (double before = 0; world.stepToward(0.6); before = world.time()) {
    const ParticleSnapshot particles = world.particles();
    std::vector<dvec3> places(particles.ids.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      places.at(particles.ids[i]) = toVector(particles.positions[i]);
    for (std::size_t i = 0; i < lastPlaces.size(); ++i)
      longestMove = maxOrNan(longestMove, length(places[i] - lastPlaces[i]) / (2 * (world.time() - before)));
    lastPlaces = places;
    while (births.size() < places.size()) births.push_back(places[births.size()].y);
    climbs.resize(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) climbs[i] = maxOrNan(climbs[i], places[i].y - births[i]);
    sideways = std::accumulate(places.begin(), places.end(), dvec3(0)).z / places.size() - 0.14;
  }
  expectFigure("longest move over speed times step", longestMove, 0, 1.5);
  EXPECT_GE(longestMove, 0.5);
  expectFigure("sideways centre, mm", 1000 * sideways, 0, 1.5);
  // The bulk is 90 % of the particles, each from where it was born.
  std::ranges::sort(climbs);
  const double climb = climbs[climbs.size() * 9 / 10];
  expectFigure("climb, m", climb, 0, 0.204);
  EXPECT_GE(climb, 0.16);
}

TEST(MeshIn, ABowlHoldsWhatIsPouredHoweverItsFileIsSpoiled) {
  std::vector<vec2> sheet;
  for (int i = 0; i <= 12; ++i) sheet.emplace_back(0.1f * sin(pi * i / 24), -0.1f * cos(pi * i / 24));
  std::vector<vec2> closed = sheet;
  for (int i = 12; i >= 0; --i) closed.push_back(1.02f * sheet[i]);
  const Mesh shell = reversed(turnedMesh(closed));

  for (const auto& [name, bowl] : {std::pair("closed", shell),
                                   {"reversed", reversed(shell)},
                                   {"unwelded", unwelded(shell, 0.002)},
                                   {"sheet", turnedMesh(sheet)}}) {
    Scene scene = tank({0.26, 0.16, 0.26}, quickOrFull(0.01, 0.005));
    scene.domain.open = {Side::minusY};
    scene.solids.push_back({.shape = shapeOf(bowl)});
    scene.solids[0].shape.position = {0.13, 0.13, 0.13};
    scene.emitters.push_back({.position = {0.13, 0.085, 0.13},
                              .radius = 0.025,
                              .speed = 0.3,
                              .stop = 0.0005 / (pi * 0.025 * 0.025 * 0.3)});
    addProbe(scene, ProbeKind::volume, sphereAt({0.13, 0.13, 0.13}, 0.1));
    World world(scene, onCpu);
    world.advanceTo(quickOrFull(1.3, 5.0));
    expectFigure(std::string(name) + " holds, ml", probeValue(world) * millilitres, 500, 10);
    EXPECT_EQ(world.measure(WithSurface::no).drained, 0);
  }
}

TEST(MovingSolid, APlungerRaisesTheLevelByWhatItDisplaces) {
  Scene scene = tank({0.3, 0.4, 0.2}, quickOrFull(0.0125, 0.00625), 0.1);
  scene.solids.push_back({.shape = boxBetween({0.1, 0.11, 0.04}, {0.2, 0.39, 0.16})});
  for (int key = 0; key < 6; ++key)
    scene.solids[0].keyframes.push_back({0.25 * key, Vec3{0.15, key % 2 == 0 ? 0.25 : 0.14, 0.1}});
  addProbe(scene, ProbeKind::volume, boxBetween({0.1, 0, 0.04}, {0.2, 0.4, 0.16}));
  World world(scene, onCpu);
  world.advanceTo(2);
  expectVolume("volume", world, 6000);
  expectFigure("inside the plunger, ml", probeValue(world) * millilitres, 0, 0);
  const double meanHeight = world.measure(WithSurface::no).potentialEnergy / (0.006 * 998.207 * 9.81);
  expectFigure("level, mm", 2000 * meanHeight, 125, 2.5);
}

TEST(MovingSolid, CannotPushLiquidThroughAThinWall) {
  const Vessel cup{0.08, 0.2};
  Scene scene = tank({0.12, 0.21, 0.12}, 0.008);
  cup.addTo(scene, {0.06, 0.02, 0.06}, 0.04);
  Solid& pestle = scene.solids.emplace_back(
      Solid{.shape = {.kind = ShapeKind::cylinder, .radius = 0.025, .height = 0.06}});
  for (int key = 0; key < 8; ++key)
    pestle.keyframes.push_back({0.04 * key, Vec3{0.07, key % 2 == 0 ? 0.11 : 0.05, 0.06}});
  World world(scene, onCpu);
  expectFigure("particles lost", cup.mostLostUntil(world, 0.3), 0, 0);
}

TEST(MovingSolid, DragsLiquidAlongOnlyWithoutSlip) {
  const auto energyBesideSpindle = [](double slip) {
    Scene scene = tank({0.16, 0.08, 0.16}, 0.01, 0.05);
    scene.domain.slip = 1;
    scene.solids.push_back(
        {.shape = {.kind = ShapeKind::cylinder, .position = {0.08, 0, 0.08}, .radius = 0.04, .height = 1},
         .keyframes = {{0}, {1, {}, Vec3{0, 360, 0}}},
         .slip = slip});
    World world(scene, onCpu);
    world.advanceTo(0.5);
    return world.measure(WithSurface::no).kineticEnergy;
  };
  const double ofOneCellAtItsSpeed =
      0.5 * 998.207 * (2 * pi * 0.04 * 0.01 * 0.05) * std::pow(2 * pi * 0.04, 2);
  expectFigure("energy with slip, in cells", energyBesideSpindle(1) / ofOneCellAtItsSpeed, 0, 0.005);
  EXPECT_GT(energyBesideSpindle(0) / ofOneCellAtItsSpeed, 0.1);
}

TEST(Drops, ReboundAndAreBrakedByASolidsCoefficients) {
  Scene scene = tank({0.4, 0.2, 0.1}, 0.01);
  scene.domain.gravity = {};
  scene.fills.push_back({sphereAt({0.0525, 0.1025, 0.0525}, 0.002), {1, -1, 0}});
  scene.solids.push_back(
      {.shape = boxBetween({}, {0.4, 0.05, 0.1}), .friction = 0.2, .restitution = 0.5, .slip = 0});
  World world(scene, onCpu);
  world.advanceTo(0.1);
  const dvec3 velocity = toVector(world.particles().velocities.at(0));
  EXPECT_NEAR(velocity.y, 0.5, 0.01);
  EXPECT_NEAR(velocity.x, 1 - 0.2 * 1.5, 0.01);
}

}  // namespace
}  // namespace meniscus::test
