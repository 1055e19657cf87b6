// Small scenes built in code.
#pragma once

#include <cstdlib>
#include <string>

#include "meniscus/world.h"

namespace meniscus::test {

/// Cases are shortened and coarsened unless scripts/validate asks for their full size.
inline bool isFullSize() { return std::getenv("MENISCUS_FULL_SIZE") != nullptr; }

template <class Value>
Value quickOrFull(const Value& quick, const Value& full) {
  return isFullSize() ? full : quick;
}

/// One thread, because tests run side by side.
constexpr DeviceOptions onCpu{DeviceKind::cpu, 1};
constexpr DeviceOptions onVulkan{DeviceKind::vulkan};

inline Shape boxBetween(Vec3 low, Vec3 high) {
  return {.position = {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2},
          .size = {high.x - low.x, high.y - low.y, high.z - low.z}};
}

inline Shape sphereAt(Vec3 centre, double radius) {
  return {.kind = ShapeKind::sphere, .position = centre, .radius = radius};
}

/// Filled to `depth`, if that is above zero.
inline Scene tank(Vec3 size, double cell, double depth = 0) {
  Scene scene{.domain = {.size = size, .cell = cell}, .time = {.duration = 100}};
  if (depth > 0) scene.fills.push_back({boxBetween({}, {size.x, depth, size.z})});
  return scene;
}

/// The benchmark's dam, at any cell size.
inline Scene damScene(double cell) {
  Scene scene = tank({3.2, 2, 1}, cell);
  scene.time.step = cell / 0.04 / 120;
  scene.fills.push_back({boxBetween({}, {1, 0.8, 1})});
  return scene;
}

inline void addProbe(Scene& scene, ProbeKind kind, const Shape& shape = {}) {
  scene.probes.push_back({std::to_string(scene.probes.size()), kind, shape});
}

inline double probeValue(World& world, std::size_t probe = 0) {
  return world.measure(WithSurface::no).probes.at(probe).value.value();
}

}  // namespace meniscus::test
