// A solver on particles that a test chooses, with access to its fields. Lengths are in cells.
#pragma once

#include <random>

#include "liquid/solver.h"
#include "support/extremes.h"

namespace meniscus::test {

/// The benchmark's, by which tolerances in SI are converted.
constexpr float metresPerCell = 0.04f;
inline const vec3 earthGravity(0, -9.81f / metresPerCell, 0);

struct Drop {
  vec3 position;
  vec3 velocity{0};
  mat3 gradient{0};
};

/// Eight to a cell, as a fill seeds them.
inline std::vector<Drop> blockOfDrops(ivec3 low, ivec3 size) {
  std::vector<Drop> drops(8 * volumeOf(size));
  for (uint number = 0; number < drops.size(); ++number)
    drops[number] = {siteOf(low + cellOfBox(size, number / 8), number % 8)};
  return drops;
}

class Dice {
 public:
  vec3 between(vec3 low, vec3 high) {
    vec3 share;
    for (int axis = 0; axis < 3; ++axis) share[axis] = float(engine_() >> 8) / float(1 << 24);
    return mix(low, high, share);
  }

 private:
  std::mt19937 engine_{1};
};

class Rig {
 public:
  Rig(Device& device, SolverSettings settings, const std::vector<Drop>& drops,
      const std::vector<Shape>& solids = {})
      : device_(&device),
        solids_(device, solids, 1),
        solver(device, completed(std::move(settings), drops.size(), solids.size()), solids_) {
    ParticleStore& store = solver.particles();
    const std::size_t stride = store.moved().stride;
    std::vector<float> positions(3 * stride);
    std::vector<float> velocities(3 * stride);
    std::vector<float> gradients(9 * stride);
    std::vector<uint> ids;
    for (const Drop& drop : drops) {
      const std::size_t id = ids.emplace_back(store.append(1));
      for (std::size_t axis = 0; axis < 3; ++axis) {
        positions[axis * stride + id] = drop.position[axis];
        velocities[axis * stride + id] = drop.velocity[axis];
        for (int along = 0; along < 3; ++along)
          gradients[placeOfGradient(stride, id, int(axis)) + along] = drop.gradient[along][axis];
      }
    }
    device.upload(store.moved().offset, positions);
    device.upload(store.moved().velocity, velocities);
    device.upload(store.moved().id, ids);
    if (store.affine().at != nullptr) device.upload(store.affine(), gradients);
    solver.sortAndP2g();
  }

  SolveResult step(float duration) {
    solver.beginStep(duration);
    solver.project();
    solver.extrapolate();
    solver.g2p();
    solver.sortAndP2g();
    return solver.projection().result();
  }

  SolveResult project() {
    solver.project();
    return solver.projection().result();
  }

  /// By id.
  std::vector<Drop> drops() const {
    const ParticleStore& store = solver.particles();
    const uint stride = store.sorted().stride;
    const std::vector<glm::dvec3> positions = positionsOf(*device_, store.sorted(), store.count());
    std::vector<float> velocities = device_->download(store.sorted().velocity, 3 * stride);
    std::vector<float> gradients =
        device_->download(store.affine(), store.affine().at != nullptr ? 9 * stride : 0);
    const std::vector<uint> ids = device_->download(store.sorted().id, store.count());
    const std::vector<uint> order = device_->download(store.order(), store.count());
    std::vector<Drop> drops(ids.size(), {vec3(NAN)});
    for (uint place = 0; place < ids.size(); ++place) {
      Drop& drop = drops.at(ids[place]);
      drop = {positions[place], loadVector({velocities.data()}, stride, place)};
      for (int axis = 0; axis < 3 && !gradients.empty(); ++axis)
        drop.gradient[axis] = gradientOf({gradients.data()}, stride, order[place], axis);
      drop.gradient = transpose(drop.gradient);
    }
    return drops;
  }

  std::vector<float> field(Floats onDevice, uint components = 1) const {
    return device_->download(onDevice, components * solver.grid().fieldSize);
  }
  uint index(ivec3 cell) const { return cellIndex(solver.tiles().hostGrid(), cell); }

 private:
  static SolverSettings completed(SolverSettings settings, uint drops, std::size_t solids) {
    settings.capacity = drops;
    settings.solids.resize(solids);
    return settings;
  }

  Device* device_;
  ShapeSet solids_;

 public:
  Solver solver;
};

inline float largestPart(vec3 vector) {
  return maxOrNan(abs(vector.x), maxOrNan(abs(vector.y), abs(vector.z)));
}

}  // namespace meniscus::test
