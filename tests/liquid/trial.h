// A scene on a given device, with its particles open to reading and writing.
#pragma once

#include <functional>

#include "geometry/made_meshes.h"
#include "sim/simulation.h"
#include "support/every_device.h"
#include "support/figures.h"
#include "support/scenes.h"

namespace meniscus::test {

/// In metres and m/s.
struct Particle {
  glm::dvec3 position;
  glm::dvec3 velocity;
  double share = 1;
};

class Trial {
 public:
  Trial(Device& device, const Scene& scene)
      : device_(&device), compiled_(device, scene), simulation_(device, compiled_) {}

  const Solver& solver() const { return simulation_.solver; }
  Solver& solver() { return simulation_.solver; }

  void step(int steps = 1) {
    for (int step = 0; step < steps; ++step) simulation_.step(simulation_.longestStep());
  }
  double time() const { return simulation_.time; }

  std::vector<Particle> particles() const {
    const Particles sorted = solver().particles().sorted();
    const std::vector<glm::dvec3> positions = positionsOf(*device_, sorted, solver().particles().count());
    const std::vector<float> velocities = device_->download(sorted.velocity, 3 * sorted.stride);
    std::vector<Particle> particles(solver().particles().count());
    const std::vector<float> shares =
        device_->download(sorted.share, sorted.hasShares != 0 ? particles.size() : 0);
    for (uint i = 0; i < particles.size(); ++i) {
      if (!shares.empty()) particles[i].share = shares[i];
      for (int axis = 0; axis < 3; ++axis) {
        particles[i].position[axis] = positions[i][axis] * compiled_.cell();
        particles[i].velocity[axis] = velocities[axis * sorted.stride + i] * compiled_.cell();
      }
    }
    return particles;
  }

  void changeParticles(const std::function<void(Particle&)>& change) {
    const Particles moved = solver().particles().moved();
    std::vector<float> positions(3 * moved.stride);
    std::vector<float> velocities(3 * moved.stride);
    uint i = 0;
    for (Particle particle : particles()) {
      change(particle);
      for (int axis = 0; axis < 3; ++axis) {
        positions[axis * moved.stride + i] = particle.position[axis] / compiled_.cell();
        velocities[axis * moved.stride + i] = particle.velocity[axis] / compiled_.cell();
      }
      ++i;
    }

    device_->upload(moved.cell, std::vector<uint>(i));
    device_->upload(moved.offset, positions);
    device_->upload(moved.velocity, velocities);
    simulation_.solver.sortAndP2g();
  }

  template <class Quantity>
  auto mean(const Quantity& quantity) const {
    const std::vector<Particle> all = particles();
    decltype(quantity(all[0])) sum{};
    double shares = 0;
    for (const Particle& particle : all) {
      sum += particle.share * quantity(particle);
      shares += particle.share;
    }
    return sum / shares;
  }

  glm::dvec3 centre() const {
    return mean([](const Particle& particle) { return particle.position; });
  }

 private:
  Device* device_;
  CompiledScene compiled_;
  Simulation simulation_;
};

inline Scene weightless(Vec3 size, double cell) {
  Scene scene = tank(size, cell);
  scene.domain.gravity = {};
  return scene;
}

inline void expectWithin(const std::string& name, double measured, double expected, double share) {
  expectFigure(name, measured, expected, share * std::abs(expected));
}

inline void expectBelow(const std::string& name, double measured, double limit) {
  expectFigure(name, std::max(measured, 0.0), 0, limit);
}

}  // namespace meniscus::test
