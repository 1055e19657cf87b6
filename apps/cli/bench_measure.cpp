#include <fmt/core.h>

#include <algorithm>

#include "bench.h"
#include "meniscus/scene_file.h"
#include "progress.h"

namespace meniscus::cli {
namespace {

Scene damScene(int refinement, const std::vector<std::string>& overrides) {
  Scene scene = loadScene("dam", overrides);
  scene.domain.cell /= refinement;
  if (scene.time.step) *scene.time.step /= refinement;
  validate(scene);
  return scene;
}

double secondsIn(const std::vector<StageTime>& stages, const std::string& name) {
  const auto stage =
      std::find_if(stages.begin(), stages.end(), [&](const auto& s) { return s.name == name; });
  return stage == stages.end() ? 0 : stage->seconds;
}

/// What each stage took between two readings is added to `totals`.
void addStages(std::vector<StageTime>& totals, const Timings& before, const Timings& after) {
  std::vector<StageTime> sums;
  for (const auto& [name, seconds] : after.stages) {
    const double sum = secondsIn(totals, name) + (seconds - secondsIn(before.stages, name));
    if (sum > 0) sums.push_back({name, sum});
  }
  totals = std::move(sums);
}

BenchRow measureSolver(World& world, const Time& time) {
  const Timings before = world.timings();
  const int frames = frameCount(time);
  Progress progress("Solver", frames);
  // Frame by frame, as `simulate` does, so that both take the same steps and reach the same hash.
  for (int frame = 1; frame < frames; ++frame) {
    while (world.stepToward(frame / time.fps)) progress.update(world.time() * time.fps);
  }
  const Timings after = world.timings();

  BenchRow row{.name = "solver",
               .particles = world.measure(WithSurface::no).particles,
               .seconds = after.simulate - before.simulate,
               .steps = world.steps(),
               .setupSeconds = before.simulate,
               .stateHash = world.stateHash()};
  addStages(row.stages, before, after);
  if (world.steps() == 0 || row.particles == 0) return row;
  const auto steps = static_cast<double>(world.steps());
  row.secondsPerSimulatedSecond = row.seconds / world.time();
  row.nanosecondsPerParticleStep = 1e9 * row.seconds / (steps * static_cast<double>(row.particles));
  row.pressureIterationsPerStep = static_cast<double>(world.pressureIterations()) / steps;
  return row;
}

/// The frames are spread over the whole run, since a splash costs more than a block at rest.
std::vector<BenchRow> measurePictures(World& world, const Scene& scene, int frames) {
  BenchRow surface{.name = "surface"};
  BenchRow render{.name = fmt::format("render {}x{}", scene.render.size[0], scene.render.size[1])};
  Progress progress("Pictures", frames);
  for (int frame = 1; frame <= frames; ++frame) {
    world.advanceTo(scene.time.duration * frame / frames);
    const Timings stepped = world.timings();
    surface.particles = render.particles = world.measure(WithSurface::yes).particles;
    const Timings surfaced = world.timings();
    world.render();
    const Timings rendered = world.timings();
    surface.seconds = rendered.surface.value();
    render.seconds = rendered.render.value();
    addStages(surface.stages, stepped, surfaced);
    addStages(render.stages, surfaced, rendered);
    progress.update(frame);
  }
  surface.secondsPerFrame = surface.seconds / frames;
  render.secondsPerFrame = render.seconds / frames;
  surface.stateHash = render.stateHash = world.stateHash();
  return {surface, render};
}

}  // namespace

BenchResults measureBench(const BenchOptions& options) {
  // Every scene first: a bad one should not come to light after minutes of work.
  std::vector<Scene> scenes;
  scenes.reserve(options.sizes.size());
  for (const std::string& size : options.sizes) {
    scenes.push_back(damScene(benchRefinements.at(size), options.overrides));
  }

  BenchResults results{.host = listDevices().front(), .overrides = options.overrides};
  for (const Scene& scene : scenes) {
    World world(scene, options.device);
    results.device = world.device();
    results.rows.push_back(measureSolver(world, scene.time));
  }
  if (options.frames > 0) {
    World world(scenes.front(), options.device);
    const std::vector<BenchRow> rows = measurePictures(world, scenes.front(), options.frames);
    results.rows.insert(results.rows.end(), rows.begin(), rows.end());
  }
  return results;
}

}  // namespace meniscus::cli
