#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "commands.h"
#include "film.h"
#include "interrupt.h"
#include "previews.h"
#include "progress.h"
#include "run_folder.h"

namespace meniscus::cli {
namespace {

/// A report or pictures of anything else would pass for the cache's.
void requireSameAsCache(const std::filesystem::path& folder, const SceneRecipe& recipe) try {
  if (Cache::isAt(folder)) Cache(folder, recipe).requireSameSimulation(recipe);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}; choose another folder with -o, or write beside that cache with --force",
                               error.what()));
}

FrameRange rangeOf(const RunOptions& options, const Scene& scene) {
  return parseRange(options.preview.frames.value_or(":"), frameCount(scene.time));
}

void requireRoom(const RunOptions& options, const SceneRecipe& recipe, const Scene& scene) {
  const ResultFolder folder(options.folder, options.bake.force);
  if (!options.bake.force && !options.cache) requireSameAsCache(folder.pathOf(cacheName), recipe);
  if (options.pictures) {
    for (int frame = 0; frame < frameCount(scene.time); ++frame)
      folder.requireOurs(picturesOf(frame, scene.render));
    folder.requireOurs({videoName});
    if (options.preview.sheet) folder.requireOurs({sheetName});
  }
  folder.requireOurReport(reportName);
}

/// A solve that stops a little short of its tolerance earns a warning. One that leaves a tenth of the
/// divergence has not found the pressure at all.
void requireSolved(const Report& report, const Liquid& liquid) {
  const double most = std::max(0.1, 1.001 * liquid.pressureTolerance);
  const auto failed = std::ranges::find_if(
      report.frames, [&](const Measurements& frame) { return frame.pressureResidual > most; });
  if (failed == report.frames.end()) return;
  throw SimulationError(fmt::format(
      "the pressure solve failed by frame {}, with a residual of {:.2g}; the results are wrong from there on",
      failed - report.frames.begin(), failed->pressureResidual.value_or(0)));
}

/// One `run` or `simulate`, from a world at its start to the files.
class Run {
 public:
  Run(const RunOptions& options, const SceneRecipe& recipe, const Scene& scene, World& world,
      RunFolder& folder, std::vector<std::string> warnings)
      : options_(options),
        scene_(scene),
        world_(world),
        folder_(folder),
        report_{.device = world.device()},
        ownWarnings_(std::move(warnings)) {
    const std::filesystem::path cacheFolder = std::filesystem::path(options.folder) / cacheName;
    if (options.cache) {
      report_.frames = cache_.emplace(cacheFolder, recipe, world, options.bake).resumedFrames();
      for (const std::string& warning : cache_->warnings()) printWarning(ownWarnings_.emplace_back(warning));
      if (!report_.frames.empty())
        printNote(fmt::format("Resuming after frame {}", report_.frames.size() - 1));
    }
    report_.warnings = ownWarnings_;
    folder_.begin(report_.frames);
    if (options.pictures) film_.emplace(folder_.target(), scene, rangeOf(options, scene), world, failures_);
    if (film_ && cache_) film_->stampWith({Cache(cacheFolder), recipe, scene});
    // Even if this run is killed, an earlier run's report must not pass for its own.
    saveReport();
  }

  Report toEnd() {
    const OnAbandon onAbandon([this] {
      cache_.reset();  // Waits for the frame that is being written.
      if (film_) film_->finish();
      printWhatIsKept(failures_.attempt([&] { saveReport(); }));
    });
    failures_.attempt([&] {
      try {
        recordFrames();
      } catch (const MemoryError&) {
        if (cache_) cache_->checkpoint();
        throw;
      }
      if (cache_) cache_->checkpoint();
      report_.stateHash = world_.stateHash();
      requireSolved(report_, scene_.liquid);
    });
    if (film_) film_->finish();
    if (film_) failures_.attempt([&] { report_.pathsCutShort = film_->pathsCutShort(); });
    failures_.attempt([&] { report_.seconds = cache_ ? cache_->timings() : world_.timings(); });
    takeWarnings(true);
    if (failures_.any()) report_.warnings.push_back(failures_.firstMessage());
    report_.steps = world_.steps();
    report_.complete = std::ssize(report_.frames) == frameCount(scene_.time) && !failures_.any();
    const bool isReported = failures_.attempt([&] { saveReport(); });
    if (report_.complete && isReported) failures_.attempt([&] { folder_.publish(report_); });

    if (failures_.any() || !report_.complete) printWhatIsKept(isReported);
    failures_.throwFirst();
    if (!report_.complete) throw Error("interrupted");
    return report_;
  }

 private:
  void recordFrames() {
    const int frames = frameCount(scene_.time);
    const int first = int(report_.frames.size());
    Progress progress(film_ ? "Rendering" : "Simulating", frames, first);
    int nextReported = first;
    for (int frame = first; frame < frames && !interrupted(); ++frame) {
      const double frameTime = frame / scene_.time.fps;
      for (bool hasStepped = true; hasStepped && !interrupted();) {
        takeWarnings(false);
        runAbandonably([&] { hasStepped = world_.stepToward(frameTime); });
        progress.update(world_.time() * scene_.time.fps);
      }
      if (interrupted() && world_.time() < frameTime) return;
      Measurements measurements;
      runAbandonably(
          [&] { measurements = world_.measure(options_.surface ? WithSurface::yes : WithSurface::no); });
      if (cache_) cache_->add(measurements);
      if (film_) film_->add();
      report_.frames.push_back(std::move(measurements));
      report_.steps = world_.steps();
      // A kill or a full disk then loses a fifth of the report at most, for five times the cost of one.
      if (frame >= nextReported) {
        saveReport();
        nextReported = frame + 1 + frame / 4;
      }
    }
  }

  /// Prints the new ones. One that holds a growing count is printed again at the end.
  void takeWarnings(bool isEnd) {
    const std::vector<std::string>& warnings = world_.warnings();
    report_.warnings.resize(ownWarnings_.size());
    for (std::size_t i = 0; i < warnings.size(); ++i) {
      report_.warnings.push_back(warnings[i]);
      if (i == printed_.size()) {
        printWarning(printed_.emplace_back(warnings[i]));
      } else if (isEnd && printed_[i] != warnings[i]) {
        printWarning(warnings[i]);
      }
    }
  }

  void saveReport() const {
    folder_.target().requireOurReport(reportName);
    writeReport(report_, folder_.target().pathOf(reportName));
  }

  void printWhatIsKept(bool isReported) const {
    if (isReported || options_.pictures) {
      printNote(fmt::format("Kept {} of {} frames in {}", report_.frames.size(), frameCount(scene_.time),
                            folder_.target().path().string()));
    }
    if (!options_.cache || std::ssize(report_.frames) == frameCount(scene_.time)) return;
    printNote(options_.pictures ? "simulate --resume and then render go on from there"
                                : "simulate --resume goes on from the last checkpoint");
  }

  const RunOptions& options_;
  const Scene& scene_;
  World& world_;
  RunFolder& folder_;
  Report report_;
  std::vector<std::string> ownWarnings_;  ///< Those that are not the world's.
  std::vector<std::string> printed_;      ///< The world's, as they first read.
  Failures failures_;
  std::optional<CacheWriter> cache_;
  std::optional<Film> film_;
};

}  // namespace

World setUpWorld(const Scene& scene, const DeviceOptions& device) {
  const NoteIfSlow note("Setting up the scene");
  std::optional<World> world;
  runAbandonably([&] { world.emplace(scene, device); });
  return std::move(world.value());
}

Report runScene(const RunOptions& options) {
  SceneRecipe recipe = readRecipe(options.scene.fileOrName, options.scene.overrides);
  const Scene scene = sceneOf(recipe);
  requireRoom(options, recipe, scene);
  const std::filesystem::path cacheFolder = std::filesystem::path(options.folder) / cacheName;

  // One lock spans both attempts, so that no other program's cache can be taken for the first one's.
  std::optional<RunFolder> folder;
  bool isCacheNew = false;
  const auto runOn = [&](const DeviceOptions& device, std::vector<std::string> warnings) {
    World world = setUpWorld(scene, device);
    catchInterrupts();
    if (!folder) {
      folder.emplace(options.folder, RunFolder::Kind{options.pictures, options.cache, options.bake.force});
      std::error_code unreadable;
      isCacheNew = options.cache && !exists(cacheFolder, unreadable) && !unreadable;
    }
    return Run(options, recipe, scene, world, *folder, std::move(warnings)).toEnd();
  };

  DeviceOptions device = options.scene.device;
  try {
    return runOn(device, {});
  } catch (const DeviceMemoryError& error) {
    if (device.kind != DeviceKind::automatic) throw;
    device.kind = DeviceKind::cpu;
    // What the card has baked may go; what was there before is under the user's options still.
    if (isCacheNew) std::filesystem::remove_all(cacheFolder);
    const std::string warning = fmt::format("starting again on the CPU, because {}", error.what());
    printWarning(warning);
    return runOn(device, {warning});
  }
}

void runCommand(RunOptions options) {
  const PreviewOptions& preview = options.preview;
  if (preview.draft) {
    options.scene.overrides.emplace_back("render.mode=draft");
    options.folder = folderForDrafts(options.folder, options.bake.force);
  }
  FrameRange range;
  bool isRetimed = false;
  if (options.pictures) {
    const Scene scene = loadScene(options.scene.fileOrName, options.scene.overrides);
    const std::vector<double> times = pictureTimes(scene);
    range = parseRange(preview.frames.value_or(":"), int(times.size()));
    isRetimed = !scene.render.retime.empty();
    // Nothing after the last picture is needed.
    if (!isRetimed && range.last + 1 < std::ssize(times))
      options.scene.overrides.push_back(fmt::format("time.duration={}", (range.last + 0.5) / scene.time.fps));
  }
  if (isRetimed) {  // Its pictures lie between the frames, so they come from a cache.
    options.pictures = false;
    options.cache = options.bake.resume = true;
  }

  const Report report = runScene(options);
  const std::filesystem::path folder = options.folder;
  fmt::print("{} frames, {} steps, on {}\n", report.frames.size(), report.steps, report.device.name);
  if (options.pictures) fmt::print("Video:  {}\n", (folder / videoName).string());
  if (options.cache) fmt::print("Cache:  {}\n", (folder / cacheName).string());
  fmt::print("Report: {}\n", (folder / reportName).string());
  if (isRetimed)
    return renderCache({.folder = options.folder,
                        .preview = preview,
                        .looks = {.device = options.scene.device},
                        .force = options.bake.force});
  if (preview.sheet) writeSheet(ResultFolder(folder, options.bake.force), range);
}

}  // namespace meniscus::cli
