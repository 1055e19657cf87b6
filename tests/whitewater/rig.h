// A simulation whose diffuse particles a test can place and read, in metres.
#pragma once

#include <algorithm>
#include <cmath>

#include "sim/simulation.h"
#include "support/scenes.h"

namespace meniscus::test {

class Rig {
 public:
  Rig(Device& device, Scene scene)
      : device_(&device),
        compiled_(device, withWhitewater(std::move(scene))),
        simulation_(device, compiled_) {}

  static Scene withWhitewater(Scene scene) {
    scene.whitewater.enabled = true;
    return scene;
  }

  void step() { simulation_.step(simulation_.longestStep()); }
  void runUntil(double end) {
    while (time() < end) step();
  }
  double time() const { return simulation_.time; }
  double depthAt(vec3 point) {
    return simulation_.probes.depthAt(point / float(compiled_.cell())) * compiled_.cell();
  }
  WhitewaterCounts counts() { return simulation_.whitewater->counts(); }

  /// They get the usual size.
  void place(const std::vector<DiffuseParticle>& diffuse) {
    const DiffuseParticles pool = simulation_.whitewater->diffuse();
    const auto cell = float(compiled_.cell());
    for (uint place = 0; place < diffuse.size(); ++place) {
      const DiffuseParticle& particle = diffuse[place];
      for (int axis = 0; axis < 3; ++axis) {
        const uint entry = axis * pool.particles.stride + place;
        put(pool.particles.offset, entry, particle.position[axis] / cell);
        put(pool.particles.velocity, entry, particle.velocity[axis] / cell);
      }
      put(pool.particles.id, place, particle.id);
      put(pool.kind, place, particle.kind);
      put(pool.life, place, particle.life);
      put(pool.age, place, particle.age);
      put(pool.size, place, usualSize);
      put(pool.crossSection, place, usualCrossSection);
    }
    put(simulation_.whitewater->count().counter, 0, uint(diffuse.size()));
  }

  std::vector<DiffuseParticle> diffuse() {
    const DiffuseParticles pool = simulation_.whitewater->diffuse();
    const uint count = device_->download(simulation_.whitewater->count().counter, 1)[0];
    const uint stride = pool.particles.stride;
    std::vector<float> position = device_->download(pool.particles.offset, 2 * stride + count);
    std::vector<float> velocity = device_->download(pool.particles.velocity, 2 * stride + count);
    std::vector<uint> id = device_->download(pool.particles.id, count);
    std::vector<uint> kind = device_->download(pool.kind, count);
    std::vector<float> life = device_->download(pool.life, count);
    std::vector<float> age = device_->download(pool.age, count);
    std::vector<float> size = device_->download(pool.size, count);
    std::vector<float> crossSection = device_->download(pool.crossSection, count);
    const DiffuseParticles copy{
        {.offset = {position.data()}, .velocity = {velocity.data()}, .id = {id.data()}, .stride = stride},
        {kind.data()},
        {life.data()},
        {age.data()},
        {size.data()},
        {crossSection.data()}};

    std::vector<DiffuseParticle> diffuse;
    for (uint place = 0; place < count; ++place) {
      DiffuseParticle& particle = diffuse.emplace_back(loadDiffuse(copy, place));
      particle.position *= compiled_.cell();
      particle.velocity *= compiled_.cell();
      particle.size *= float(compiled_.cell());
      particle.crossSection *= float(compiled_.cell() * compiled_.cell());
    }
    return diffuse;
  }

 private:
  template <class T>
  void put(Span<T> stream, uint entry, T value) {
    device_->upload(Span<T>{stream.at + entry}, {value});
  }

  Device* device_;
  CompiledScene compiled_;
  Simulation simulation_;
};

}  // namespace meniscus::test
