// The pool scene of Cycles' benchmark: three sine waves, 1 m over a white floor, under a small area light.
// `pool_caustics SAMPLES FILE` writes the picture's linear RGB as raw floats, and prints its cost as JSON.
#include <fmt/core.h>

#include <ctime>
#include <fstream>
#include <numbers>

#include "core/stopwatch.h"
#include "render/camera/aiming.h"
#include "support/analytic_field.h"
#include "view/offline_renderer.h"

namespace meniscus {
namespace {

constexpr double cell = 1.0 / 32;
constexpr Vec3 size{6, 1.25, 6};

/// That scene has z up, and its origin in the middle of the floor.
float aboveWater(vec3 point) {
  const double x = point.x * cell - 3;
  const double y = 3 - point.z * cell;
  const auto wave = [](double along, double length, double phase) {
    return std::sin(2 * std::numbers::pi * along / length + phase);
  };
  const double height = 1 + 0.024 * wave(x, 0.70, 0) + 0.015 * wave(0.8 * y - 0.6 * x, 0.53, 1) +
                        0.008 * wave(0.6 * x + 0.8 * y, 0.37, 2);
  return point.y - float(height / cell);
}

/// There the water has no sides, and light that leaves is lost. Black walls do the same.
std::vector<Solid> blackWalls() {
  const auto wall = [](Vec3 position, Vec3 sides) {
    return Solid{.shape = {.position = position, .size = sides}, .color = {}};
  };
  return {wall({-0.5, 0, 3}, {1, 2.1, 8}), wall({6.5, 0, 3}, {1, 2.1, 8}), wall({3, 0, -0.5}, {8, 2.1, 1}),
          wall({3, 0, 6.5}, {8, 2.1, 1})};
}

void run(uint samples, const char* file) {
  const Scene scene{
      .domain = {.size = size, .cell = cell},
      .liquid = {.absorption = {}, .index = 1.333},
      .solids = blackWalls(),
      .camera = {Vec3{3, 3.4, 5.6}, Vec3{3, 1, 3},
                 glm::degrees(2 * std::atan(std::tan(std::numbers::pi / 8) * 9 / 16))},
      .lights = {{.kind = LightKind::area, .intensity = 1000, .position = {3, 5, 3}, .width = 0.2}},
      .floor = {.color = Color{0.8, 0.8, 0.8}}};
  const std::unique_ptr<Device> device = openDevice({});
  const vec3 extent = glm::dvec3(size.x, size.y, size.z) / cell;
  SurfaceField surface(*device, {vec3(0), extent});
  test::writeField(*device, surface, aboveWater);

  const Stopwatch stopwatch;
  const std::clock_t started = std::clock();
  const ShapeSet solids(*device, scene);
  Integrator integrator(*device, scene, solids, {vec3(0), extent});
  integrator.update({surface.view()});
  OfflineRenderer renderer(*device, {640, 360});
  renderer.render(integrator, aimLens(scene.camera, {640, 360}, {vec3(0), extent}, cell), samples);
  const std::vector<vec3> picture = device->download(renderer.radiance());
  fmt::print("{{\"seconds\": {:.2f}, \"cpu_seconds\": {:.2f}}}\n", stopwatch.seconds(),
             double(std::clock() - started) / CLOCKS_PER_SEC);

  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(picture.data()), std::streamsize(picture.size() * sizeof(vec3)));
}

}  // namespace
}  // namespace meniscus

int main(int argc, char** argv) try {
  if (argc != 3) throw meniscus::InputError("usage: pool_caustics SAMPLES FILE");
  meniscus::run(std::max(std::stoi(argv[1]), 1), argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
