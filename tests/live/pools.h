#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "shots/boxes.h"
#include "support/every_device.h"
#include "support/scenes.h"

namespace meniscus::test {

constexpr double frame = 1.0 / 60;

/// 0.8 by 0.48 m, and 0.24 m deep.
inline Scene pool() { return tank({0.8, 0.64, 0.48}, 0.04, 0.24); }
constexpr double poolArea = 0.8 * 0.48;

/// 0.3 m square and 0.12 m high.
inline Shape raftAt(double height) { return {.position = {0.4, height, 0.24}, .size = {0.3, 0.12, 0.3}}; }
inline double massOfRaft(double density) { return density * 0.3 * 0.12 * 0.3; }
/// Of its centre, in a pool that it has raised.
inline double heightAfloat(double density) {
  const double draught = 0.12 * density / 998.2;
  return 0.24 + draught * 0.3 * 0.3 / poolArea - draught + 0.06;
}

/// With a drag that calms its waves in a second.
inline Scene calmPool() {
  Scene scene = pool();
  scene.forces = {{.shape = boxBetween({}, {0.8, 0.64, 0.48}), .kind = ForceKind::drag, .strength = 10}};
  return scene;
}

/// Of the points on a lattice that are clear of solids.
inline double meanLevel(World& world) {
  const Domain& domain = world.scene().domain;
  std::vector<Vec3> points;
  for (int i = 0; i < 64; ++i) {
    const auto [row, column] = std::div(i, 8);
    points.push_back({domain.origin.x + domain.size.x * (column + 0.5) / 8, domain.origin.y + 0.02,
                      domain.origin.z + domain.size.z * (row + 0.5) / 8});
  }
  double sum = 0;
  int count = 0;
  for (const SurfaceSample& sample : world.sampleSurface(points)) {
    sum += sample.isInside ? sample.level.value() : 0;
    count += int(sample.isInside);
  }
  return sum / count - domain.origin.y;
}

/// Returns the greatest speed on the way.
inline double play(World& world, double seconds) {
  double fastest = 0;
  for (long left = std::lround(seconds / frame); left > 0; --left) {
    world.tick(frame);
    fastest = std::max(fastest, world.measure(WithSurface::no).maxSpeed);
  }
  return fastest;
}

inline void expectBalance(World& world) {
  const Counters counters = world.counters();
  EXPECT_NEAR(counters.filled + counters.emitted - counters.drained, counters.stored, 1e-12);
}

/// A cube of side 1 around zero.
inline std::shared_ptr<const Mesh> cubeMesh() {
  return std::make_shared<Mesh>(boxMesh(vec3(-0.5f), vec3(0.5f)));
}

}  // namespace meniscus::test
