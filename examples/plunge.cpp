// Builds a tank in code, lowers a ball into it, and reads the force on the ball and the water's level.
#include <meniscus/world.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

int main() try {
  using namespace meniscus;
  Scene scene{.domain = {.size = {0.4, 0.6, 0.4}, .cell = 0.025}, .time = {.duration = 4}};
  scene.fills.push_back({.shape = {.position = {0.2, 0.15, 0.2}, .size = {0.4, 0.3, 0.4}}});
  scene.solids.push_back({.name = "ball",
                          .shape = {.kind = ShapeKind::sphere, .position = {0.2, 0.41, 0.2}, .radius = 0.1},
                          .keyframes = {{.time = 0}}});  // With a keyframe, it can be moved.
  World world(scene);

  const std::vector<Vec3> gauges{{0.1, 0.05, 0.1}};
  std::puts("time (s)  lift (N)  level (m)  top speed (m/s)");
  world.moveSolid("ball", {.time = 3, .position = Vec3{0.2, 0.15, 0.2}});
  for (int second = 1; second <= scene.time.duration; ++second) {
    world.advanceTo(second);
    const BodyReading ball = world.body("ball");
    const SurfaceSample corner = world.sampleSurface(gauges)[0];
    const ParticleSnapshot particles = world.particles();
    float fastest = 0;
    for (const auto& [x, y, z] : particles.velocities) fastest = std::max(fastest, std::hypot(x, y, z));
    std::printf("%8d %9.2f %10.4f %16.3f\n", second, ball.force.value().y, corner.level.value(), fastest);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
