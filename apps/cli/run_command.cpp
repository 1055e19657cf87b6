#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "commands.h"
#include "failures.h"
#include "frame_stamps.h"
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

  /// Frames that are also in a cache are marked as finished, so that `render` need not make them again.
  void stampWith(FrameStamps stamps) { stamps_ = std::move(stamps); }

  /// The cache, if any, must have finished the frames before this one.
  void add() {
    stampUpTo(frames_);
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
    if (stamps_) failures_.attempt([&] { stampUpTo(std::min(frames_, stamps_->frames())); });
  }

 private:
  void stampUpTo(int end) {
    for (; stamps_ && stamped_ < end; ++stamped_)
      folder_.finish(picturesOf(stamped_, view_.settings()), stamps_->of(stamped_));
  }

  ResultFolder folder_;
  double fps_;
  View view_;
  Failures& failures_;
  int frames_ = 0;
  int stamped_ = 0;
  std::optional<FrameStamps> stamps_;
  std::optional<VideoWriter> video_;
};

void recordFrames(World& world, const Time& time, WithSurface surface, std::optional<Film>& film,
                  std::optional<CacheWriter>& cache, Report& report,
                  const std::filesystem::path& reportFile) {
  const int frames = frameCount(time);
  const int first = int(report.frames.size());
  Progress progress(film ? "Rendering" : "Simulating", frames, first);
  std::size_t warnings = 0;
  int nextReported = first;
  for (int frame = first; frame < frames && !interrupted(); ++frame) {
    const double frameTime = frame / time.fps;
    while (!interrupted() && world.stepToward(frameTime)) progress.update(world.time() * time.fps);
    for (; warnings < world.warnings().size(); ++warnings) printWarning(world.warnings()[warnings]);
    if (interrupted() && world.time() < frameTime) return;
    Measurements measurements = world.measure(surface);
    if (cache) cache->add(measurements);
    if (film) film->add();
    report.frames.push_back(std::move(measurements));
    report.steps = world.steps();
    // A kill or a full disk then loses a fifth of the report at most, for five times the cost of one.
    if (frame >= nextReported) {
      writeReport(report, reportFile);
      nextReported = frame + 1 + frame / 4;
    }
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

void printWhatIsKept(const RunOptions& options, const Report& report, int frames, bool isReported) {
  if (isReported || options.pictures)
    printNote(fmt::format("Kept {} of {} frames in {}", report.frames.size(), frames, options.folder));
  if (!options.cache) return;
  printNote(options.pictures ? "simulate --resume and then render go on from there"
                             : "simulate --resume goes on from the last checkpoint");
}

}  // namespace

Report runScene(const RunOptions& options) {
  SceneRecipe recipe = readRecipe(options.scene.fileOrName, options.scene.overrides);
  const Scene scene = sceneOf(recipe);
  const int frames = frameCount(scene.time);
  const ResultFolder folder(options.folder);
  if (!options.bake.force && !options.cache) requireSameAsCache(folder.pathOf(cacheName), recipe);
  if (!options.bake.force && options.pictures) {
    for (int frame = 0; frame < frames; ++frame) folder.requireOurs(picturesOf(frame, scene.render));
    folder.requireOurs({videoName});
  }
  World world(scene, options.scene.device);

  catchInterrupts();
  prepareFolder(options.folder);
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
  if (film && cache) film->stampWith({Cache(folder.pathOf(cacheName)), recipe});
  // Even if this run is killed, an earlier run's report must not pass for its own.
  writeReport(report, folder.pathOf(reportName));

  const WithSurface surface = options.surface ? WithSurface::yes : WithSurface::no;
  failures.attempt([&] {
    recordFrames(world, scene.time, surface, film, cache, report, folder.pathOf(reportName));
    if (cache) cache->checkpoint();
    report.stateHash = world.stateHash();
  });
  if (film) film->finish(report);
  failures.attempt([&] { report.seconds = cache ? cache->timings() : world.timings(); });
  report.steps = world.steps();
  report.complete = std::ssize(report.frames) == frames && !failures.any();
  const bool isReported = failures.attempt([&] { writeReport(report, folder.pathOf(reportName)); });

  if (failures.any() || !report.complete) printWhatIsKept(options, report, frames, isReported);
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
