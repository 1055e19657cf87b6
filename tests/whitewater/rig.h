// A simulation whose specks a test can place and read, in metres.
#pragma once

#include <algorithm>
#include <cmath>

#include "sim/simulation.h"
#include "support/scenes.h"

namespace meniscus::test {

class Rig {
 public:
  Rig(Device& device, Scene scene)
      : device_(&device), setup_(device, withWhitewater(std::move(scene))), simulation_(device, setup_) {}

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
    return simulation_.gauges.depthAt(point / float(setup_.cell())) * setup_.cell();
  }
  WhitewaterCounts counts() { return simulation_.whitewater->counts(); }

  void place(const std::vector<Speck>& specks) {
    const Specks pool = simulation_.whitewater->specks();
    const auto cell = float(setup_.cell());
    for (uint place = 0; place < specks.size(); ++place) {
      const Speck& speck = specks[place];
      for (int axis = 0; axis < 3; ++axis) {
        const uint entry = axis * pool.particles.stride + place;
        put(pool.particles.position, entry, speck.position[axis] / cell);
        put(pool.particles.velocity, entry, speck.velocity[axis] / cell);
      }
      put(pool.particles.id, place, speck.id);
      put(pool.kind, place, speck.kind);
      put(pool.life, place, speck.life);
    }
    put(simulation_.whitewater->count().counter, 0, uint(specks.size()));
  }

  std::vector<Speck> specks() {
    const Specks pool = simulation_.whitewater->specks();
    const uint count = device_->download(simulation_.whitewater->count().counter, 1)[0];
    const uint stride = pool.particles.stride;
    std::vector<float> position = device_->download(pool.particles.position, 2 * stride + count);
    std::vector<float> velocity = device_->download(pool.particles.velocity, 2 * stride + count);
    std::vector<uint> id = device_->download(pool.particles.id, count);
    std::vector<uint> kind = device_->download(pool.kind, count);
    std::vector<float> life = device_->download(pool.life, count);
    const Specks copy{
        {{position.data()}, {velocity.data()}, {id.data()}, stride}, {kind.data()}, {life.data()}};

    std::vector<Speck> specks;
    for (uint place = 0; place < count; ++place) {
      Speck& speck = specks.emplace_back(loadSpeck(copy, place));
      speck.position *= setup_.cell();
      speck.velocity *= setup_.cell();
    }
    return specks;
  }

 private:
  template <class T>
  void put(Span<T> stream, uint entry, T value) {
    device_->upload(Span<T>{stream.at + entry}, {value});
  }

  Device* device_;
  Setup setup_;
  Simulation simulation_;
};

}  // namespace meniscus::test
