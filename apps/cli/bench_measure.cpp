#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "bench.h"
#include "meniscus/scene_file.h"
#include "meniscus/view.h"
#include "platform/machine.h"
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

BenchRow measureSolver(const std::string& name, const Scene& scene, const DeviceOptions& device) {
  keepNoFreedMemory();  // Else a later world would be handed the pages of an earlier one.
  const double residentBefore = residentBytes();
  World world(scene, device);
  const Time& time = scene.time;
  const Timings before = world.timings();
  const int frames = frameCount(time);
  Progress progress("Solver", frames);
  // Frame by frame, as `simulate` does, so that both take the same steps and reach the same hash.
  for (int frame = 1; frame < frames; ++frame) {
    while (world.stepToward(frame / time.fps)) progress.update(world.time() * time.fps);
  }
  const Timings after = world.timings();
  const double resident = residentBytes() - residentBefore;

  BenchRow row{.name = name,
               // Merged particles count as those that they were made from.
               .particles = std::max(world.measure(WithSurface::no).particles, estimate(scene).particles),
               .seconds = after.simulate - before.simulate,
               .steps = world.steps(),
               .setupSeconds = before.simulate,
               .stateHash = world.stateHash()};
  addStages(row.stages, before, after);
  if (world.device().kind == DeviceKind::cpu) row.residentBytes = resident;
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

enum class Pictures { afterTheSteps, besideTheSteps };

/// Times whole frames, with their simulation and surface. `prepare` is not timed, and gives the frame's time.
template <class Prepare>
BenchRow measureFrames(const std::string& name, const Scene& scene, World& world, int frames,
                       Pictures pictures, const Prepare& prepare) {
  BenchRow row{.name = fmt::format("{} {}x{}", name, scene.render.size[0], scene.render.size[1])};
  View view(world);
  view.render();  // The first compiles shaders and allocates.
  std::vector<double> times;
  times.reserve(frames);
  Progress progress("Frames", frames);
  for (int frame = 1; frame <= frames; ++frame) {
    const double time = prepare(frame);
    const Timings before = world.timings();
    const auto start = std::chrono::steady_clock::now();
    if (pictures == Pictures::besideTheSteps) view.beginRender();
    world.advanceTo(time);
    if (pictures == Pictures::afterTheSteps) view.render();
    const Timings after = world.timings();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    addStages(row.stages, before, after);
    progress.update(frame);
  }
  std::ranges::sort(times);
  row.particles = world.measure(WithSurface::no).particles;
  row.seconds = std::reduce(times.begin(), times.end());
  row.secondsPerFrame = row.seconds / frames;
  row.slowSecondsPerFrame = times[(95 * frames + 99) / 100 - 1];
  row.stateHash = world.stateHash();
  return row;
}

BenchRow measureDamFrames(const Scene& scene, const BenchOptions& options) {
  World world(scene, options.device);
  return measureFrames("frame", scene, world, options.frames, Pictures::afterTheSteps, [&](int frame) {
    const double time = scene.time.duration * frame / options.frames;
    world.advanceTo(time - 1 / scene.time.fps);
    return time;
  });
}

Scene livePool(const std::vector<std::string>& overrides, double cell = 0.2) {
  std::vector<std::string> settings{
      fmt::format("domain.cell={}", cell), "render.size=[1920,1080]", "render.mode=realtime",
      "render.quality=balanced",           "render.photons=65536",    "time.fps=60"};
  settings.insert(settings.end(), overrides.begin(), overrides.end());
  return loadScene("pool", settings);
}

void measurePoolFrames(const std::string& name, const Scene& scene, const BenchOptions& options,
                       BenchResults& results) {
  const auto measure = [&](const std::string& title, Pictures pictures) {
    World world(scene, options.device);
    results.rows.push_back(measureFrames(title, scene, world, options.frames, pictures,
                                         [&](int frame) { return frame / scene.time.fps; }));
  };
  measure(name, Pictures::afterTheSteps);
  if (results.device.kind != DeviceKind::cpu) measure(name + " beside", Pictures::besideTheSteps);
}

/// The start of the dam break, before the front meets a wall, in its own domain and in one 100 times as
/// large.
std::array<Scene, 2> narrowAndWide(Scene dam) {
  dam.time.duration = std::min(dam.time.duration, 0.4);
  Scene wide = dam;
  wide.domain.size.x *= 10;
  wide.domain.size.z *= 10;
  return {dam, wide};
}

void measureTheRest(const Scene& dam, const BenchOptions& options, BenchResults& results) {
  if (results.device.kind == DeviceKind::cpu) {
    DeviceOptions alone = options.device;
    alone.threads = 1;
    results.rows.push_back(measureSolver("one thread", dam, alone));
  }
  const auto [narrow, wide] = narrowAndWide(dam);
  results.rows.push_back(measureSolver("start", narrow, options.device));
  results.rows.push_back(measureSolver("start, wide", wide, options.device));
  if (options.frames == 0) return;
  results.rows.push_back(measureDamFrames(dam, options));
  measurePoolFrames("pool", livePool(options.overrides), options, results);
  if (options.sizes == std::vector<std::string>{"100k"}) return;
  constexpr double cellForAMillion = 0.0928;
  measurePoolFrames("pool 1M", livePool(options.overrides, cellForAMillion), options, results);
}

}  // namespace

BenchResults measureBench(const BenchOptions& options) {
  // Every scene first: a bad one should not come to light after minutes of work.
  std::vector<Scene> scenes;
  scenes.reserve(options.sizes.size());
  for (const std::string& size : options.sizes) {
    scenes.push_back(damScene(benchRefinements.at(size), options.overrides));
  }
  if (options.all) {
    validate(narrowAndWide(scenes.front())[1]);
    livePool(options.overrides);
  }

  BenchResults results{.host = listDevices().front(),
                       .device = World(scenes.front(), options.device).device(),
                       .overrides = options.overrides};
  for (const Scene& scene : scenes) results.rows.push_back(measureSolver("solver", scene, options.device));
  if (options.frames > 0) {
    World world(scenes.front(), options.device);
    const std::vector<BenchRow> rows = measurePictures(world, scenes.front(), options.frames);
    results.rows.insert(results.rows.end(), rows.begin(), rows.end());
  }
  if (options.all) measureTheRest(scenes.front(), options, results);
  return results;
}

}  // namespace meniscus::cli
