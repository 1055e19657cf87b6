#include <fmt/core.h>

#include <exception>
#include <optional>

#include "commands.h"
#include "console.h"
#include "frame_folder.h"
#include "interrupt.h"
#include "meniscus/report.h"
#include "meniscus/scene_file.h"
#include "meniscus/world.h"
#include "progress.h"

namespace meniscus::cli {
namespace {

/// Lets a run go on to save what it has, and keeps the first failure for the end.
class Failures {
 public:
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      if (first_) {
        printError(error.what());
      } else {
        first_ = std::current_exception();
      }
      return false;
    }
  }

  bool any() const { return first_ != nullptr; }
  void throwFirst() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
};

/// Frames and their video. The frames are the costly part, so they go on when the video fails.
class Film {
 public:
  Film(const std::filesystem::path& folder, const Scene& scene, Failures& failures)
      : folder_(folder, frameCount(scene.time)), fps_(scene.time.fps), failures_(failures) {}

  void add(const Image& picture) {
    writePng(picture, folder_.frame(frames_));
    const bool isFirst = frames_++ == 0;
    if (!isFirst && !video_) return;
    const bool encoded = failures_.attempt([&] {
      if (isFirst) video_.emplace(folder_.video(), picture.width, picture.height, fps_);
      video_->add(picture);
    });
    if (encoded) return;
    video_.reset();
    printWarning("ffmpeg is missing or has failed; going on with the frames, but no video");
  }

  void finish() {
    if (video_) failures_.attempt([&] { video_->finish(); });
  }

  std::filesystem::path video() const { return folder_.video(); }

 private:
  FrameFolder folder_;
  double fps_;
  Failures& failures_;
  int frames_ = 0;
  std::optional<VideoWriter> video_;
};

void recordFrames(World& world, const Time& time, WithSurface surface, std::optional<Film>& film,
                  Report& report) {
  const int frames = frameCount(time);
  Progress progress(film ? "Rendering" : "Simulating", frames);
  std::size_t warnings = 0;
  for (int frame = 0; frame < frames; ++frame) {
    while (!interrupted() && world.stepToward(frame / time.fps)) progress.update(world.time() * time.fps);
    for (; warnings < world.warnings().size(); ++warnings) printWarning(world.warnings()[warnings]);
    if (interrupted()) return;
    Measurements measurements = world.measure(surface);
    if (film) film->add(world.render());
    report.frames.push_back(std::move(measurements));
    progress.update(frame);
  }
}

}  // namespace

void runScene(const RunOptions& options) {
  const Scene scene = loadScene(options.scene.fileOrName, options.scene.overrides);
  World world(scene, options.scene.device);

  catchInterrupts();
  const std::filesystem::path folder = options.folder;
  const std::filesystem::path reportFile = folder / "report.json";
  makeFolder(folder);
  Failures failures;
  std::optional<Film> film;
  if (options.pictures) film.emplace(folder, scene, failures);
  // Even if this run is killed, an earlier run's report must not pass for its own.
  Report report{.device = world.device()};
  writeReport(report, reportFile);

  const WithSurface surface = options.surface ? WithSurface::yes : WithSurface::no;
  failures.attempt([&] {
    recordFrames(world, scene.time, surface, film, report);
    report.stateHash = world.stateHash();
  });
  if (film) film->finish();
  failures.attempt([&] { report.seconds = world.timings(); });
  report.steps = world.steps();
  const std::size_t frames = frameCount(scene.time);
  report.complete = report.frames.size() == frames && !failures.any();
  failures.attempt([&] { writeReport(report, reportFile); });

  if (!report.complete) {
    printNote(fmt::format("Kept {} of {} frames in {}", report.frames.size(), frames, folder.string()));
  }
  failures.throwFirst();
  if (!report.complete) throw Error("interrupted");
  fmt::print("{} frames, {} steps, on {}\n", frames, report.steps, report.device.name);
  if (film) fmt::print("Video:  {}\n", film->video().string());
  fmt::print("Report: {}\n", reportFile.string());
}

}  // namespace meniscus::cli
