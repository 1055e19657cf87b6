#include <fmt/core.h>

#include <optional>
#include <utility>

#include "commands.h"
#include "failures.h"
#include "interrupt.h"
#include "pictures.h"
#include "progress.h"

namespace meniscus::cli {
namespace {

/// Frames and their video. The frames are the costly part, so they go on when the video fails.
class Film {
 public:
  /// Removes the last run's frames and video.
  Film(ResultFolder folder, const Scene& scene, World& world, Failures& failures)
      : folder_(std::move(folder)), fps_(scene.time.fps), view_(world), failures_(failures) {
    folder_.removeFrames("frames", 0);
    folder_.remove(videoName);
  }

  void add() {
    folder_.claim(picturesOf(frames_, view_.settings()));
    const Image picture = takePictures(view_, frames_, folder_);
    const bool isFirst = frames_++ == 0;
    if (!isFirst && !video_) return;
    const bool encoded = failures_.attempt([&] {
      if (isFirst) {
        folder_.claim({videoName});
        video_.emplace(folder_.pathOf(videoName), picture.width, picture.height, fps_);
      }
      video_->add(picture);
    });
    if (encoded) return;
    video_.reset();
    printWarning("ffmpeg is missing or has failed; going on with the frames, but no video");
  }

  void finish(Report& report) {
    if (video_) failures_.attempt([&] { video_->finish(); });
    failures_.attempt([&] { report.pathsCutShort = view_.pathsCutShort(); });
  }

 private:
  ResultFolder folder_;
  double fps_;
  View view_;
  Failures& failures_;
  int frames_ = 0;
  std::optional<VideoWriter> video_;
};

void recordFrames(World& world, const Time& time, WithSurface surface, std::optional<Film>& film,
                  std::optional<CacheWriter>& cache, Report& report) {
  const int frames = frameCount(time);
  const int first = int(report.frames.size());
  Progress progress(film ? "Rendering" : "Simulating", frames, first);
  std::size_t warnings = 0;
  for (int frame = first; frame < frames && !interrupted(); ++frame) {
    const double frameTime = frame / time.fps;
    while (!interrupted() && world.stepToward(frameTime)) progress.update(world.time() * time.fps);
    for (; warnings < world.warnings().size(); ++warnings) printWarning(world.warnings()[warnings]);
    if (interrupted() && world.time() < frameTime) return;
    Measurements measurements = world.measure(surface);
    if (cache) cache->add(measurements);
    if (film) film->add();
    report.frames.push_back(std::move(measurements));
    progress.update(frame);
  }
}

/// A report or pictures of anything else would pass for the cache's.
void requireSameAsCache(const std::filesystem::path& folder, SceneRecipe recipe) try {
  if (Cache::isAt(folder)) Cache(folder).sceneWithLooks(recipe);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}; choose another folder with -o, or write beside that cache with --force",
                               error.what()));
}

}  // namespace

Report runScene(const RunOptions& options) {
  SceneRecipe recipe = readRecipe(options.scene.fileOrName, options.scene.overrides);
  const Scene scene = sceneOf(recipe);
  const std::size_t frames = frameCount(scene.time);
  const ResultFolder folder(options.folder);
  if (!options.bake.force) {
    if (!options.cache) requireSameAsCache(folder.pathOf(cacheName), recipe);
    for (std::size_t frame = 0; frame < frames && options.pictures; ++frame)
      folder.requireOurs(picturesOf(int(frame), scene.render));
  }
  World world(scene, options.scene.device);

  catchInterrupts();
  makeFolder(options.folder);
  Report report{.device = world.device()};
  std::optional<CacheWriter> cache;
  if (options.cache) {
    report.frames = cache.emplace(folder.pathOf(cacheName), recipe, world, options.bake).resumedFrames();
    for (const std::string& warning : cache->warnings()) printWarning(warning);
    if (!report.frames.empty()) printNote(fmt::format("Resuming after frame {}", report.frames.size() - 1));
  }
  Failures failures;
  std::optional<Film> film;
  if (options.pictures) film.emplace(folder, scene, world, failures);
  // Even if this run is killed, an earlier run's report must not pass for its own.
  writeReport(report, folder.pathOf(reportName));

  const WithSurface surface = options.surface ? WithSurface::yes : WithSurface::no;
  failures.attempt([&] {
    recordFrames(world, scene.time, surface, film, cache, report);
    if (cache) cache->checkpoint();
    report.stateHash = world.stateHash();
  });
  if (film) film->finish(report);
  failures.attempt([&] { report.seconds = cache ? cache->timings() : world.timings(); });
  report.steps = world.steps();
  report.complete = report.frames.size() == frames && !failures.any();
  failures.attempt([&] { writeReport(report, folder.pathOf(reportName)); });

  if (!report.complete) {
    printNote(fmt::format("Kept {} of {} frames in {}{}", report.frames.size(), frames, options.folder,
                          cache ? "; simulate --resume goes on from the last checkpoint" : ""));
  }
  failures.throwFirst();
  if (!report.complete) throw Error("interrupted");
  return report;
}

void printSummary(const RunOptions& options, const Report& report) {
  const ResultFolder folder(options.folder);
  fmt::print("{} frames, {} steps, on {}\n", report.frames.size(), report.steps, report.device.name);
  if (options.pictures) fmt::print("Video:  {}\n", folder.pathOf(videoName).string());
  if (options.cache) fmt::print("Cache:  {}\n", folder.pathOf(cacheName).string());
  fmt::print("Report: {}\n", folder.pathOf(reportName).string());
}

}  // namespace meniscus::cli
