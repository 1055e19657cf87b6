#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "commands.h"
#include "film.h"
#include "interrupt.h"
#include "job.h"
#include "previews.h"
#include "progress.h"
#include "run_folder.h"
#include "team.h"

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

bool isFirstRank(const Communicator* ranks) { return ranks == nullptr || ranks->rank() == 0; }

/// If it throws, it does so on every rank.
void onFirstRank(Communicator* ranks, const std::function<void()>& work) {
  runTogether(ranks, [&] {
    if (isFirstRank(ranks)) work();
  });
}

/// One `run` or `simulate`, from a world at its start to the files. Of several ranks, only the first has a
/// folder.
class Run {
 public:
  Run(const RunOptions& options, const SceneRecipe& recipe, const Scene& scene, World& world,
      RunFolder* folder, std::vector<std::string> warnings)
      : options_(options),
        scene_(scene),
        world_(world),
        folder_(folder),
        ranks_(options.scene.device.ranks),
        report_{.device = world.device(), .ranks = ranks_ != nullptr ? ranks_->size() : 1},
        ownWarnings_(std::move(warnings)) {
    const std::filesystem::path cacheFolder = std::filesystem::path(options.folder) / cacheName;
    if (options.cache) {
      report_.frames = cache_.emplace(cacheFolder, recipe, world, options.bake).resumedFrames();
      for (const std::string& warning : cache_->warnings()) printWarning(ownWarnings_.emplace_back(warning));
      if (!report_.frames.empty())
        printNote(fmt::format("Resuming after frame {}", report_.frames.size() - 1));
    }
    report_.warnings = ownWarnings_;
    onFirstRank(ranks_, [&] { folder_->begin(report_.frames); });
    if (options.pictures) film_.emplace(folder_->target(), scene, rangeOf(options, scene), world, failures_);
    if (film_ && cache_) film_->stampWith({Cache(cacheFolder), recipe, scene});
    // Even if this run is killed, an earlier run's report must not pass for its own.
    runTogether(ranks_, [&] { saveReport(); });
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
      report_.split = world_.splitCosts();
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
    if (report_.complete && isReported && folder_ != nullptr)
      failures_.attempt([&] { folder_->publish(report_); });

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
    for (int frame = first; frame < frames && !isToStop(); ++frame) {
      const double frameTime = frame / scene_.time.fps;
      for (bool hasStepped = true; hasStepped && !isToStop();) {
        takeWarnings(false);
        runAbandonably([&] { hasStepped = world_.stepToward(frameTime); });
        progress.update(world_.time() * scene_.time.fps);
      }
      if (isToStop() && world_.time() < frameTime) return;
      Measurements measurements;
      runAbandonably(
          [&] { measurements = world_.measure(options_.surface ? WithSurface::yes : WithSurface::no); });
      if (cache_) cache_->add(measurements);
      if (film_) film_->add();
      report_.frames.push_back(std::move(measurements));
      report_.steps = world_.steps();
      // A kill or a full disk then loses a fifth of the report at most, for five times the cost of one.
      if (frame >= nextReported) {
        runTogether(ranks_, [&] { saveReport(); });
        nextReported = frame + 1 + frame / 4;
      }
    }
  }

  /// A signal may reach one rank alone, and all must stop at the same step.
  bool isToStop() {
    std::array<std::uint32_t, 1> isAsked{interrupted()};
    if (ranks_ != nullptr) runAbandonably([&] { ranks_->allMax(isAsked); });
    return isAsked[0] != 0;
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
    if (folder_ == nullptr) return;
    folder_->target().requireOurReport(reportName);
    writeReport(report_, folder_->target().pathOf(reportName));
  }

  void printWhatIsKept(bool isReported) const {
    if (folder_ == nullptr) return;
    if (isReported || options_.pictures) {
      printNote(fmt::format("Kept {} of {} frames in {}", report_.frames.size(), frameCount(scene_.time),
                            folder_->target().path().string()));
    }
    if (!options_.cache || std::ssize(report_.frames) == frameCount(scene_.time)) return;
    printNote(options_.pictures ? "simulate --resume and then render go on from there"
                                : "simulate --resume goes on from the last checkpoint");
  }

  const RunOptions& options_;
  const Scene& scene_;
  World& world_;
  RunFolder* folder_;
  Communicator* ranks_;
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
  Communicator* const ranks = options.scene.device.ranks;
  SceneRecipe recipe;
  Scene scene;
  runTogether(ranks, [&] {
    recipe = readRecipe(options.scene.fileOrName, options.scene.overrides);
    scene = sceneOf(recipe);
    if (isFirstRank(ranks)) requireRoom(options, recipe, scene);
  });
  const std::filesystem::path cacheFolder = std::filesystem::path(options.folder) / cacheName;

  // One lock spans both attempts, so that no other program's cache can be taken for the first one's.
  std::optional<RunFolder> folder;
  bool isCacheNew = false;
  const auto runOn = [&](const DeviceOptions& device, std::vector<std::string> warnings) {
    World world = setUpWorld(scene, device);
    catchInterrupts();
    onFirstRank(ranks, [&] {
      if (folder) return;
      folder.emplace(options.folder, RunFolder::Kind{options.pictures, options.cache, options.bake.force});
      std::error_code unreadable;
      isCacheNew = options.cache && !exists(cacheFolder, unreadable) && !unreadable;
    });
    return Run(options, recipe, scene, world, folder ? &*folder : nullptr, std::move(warnings)).toEnd();
  };

  DeviceOptions device = options.scene.device;
  try {
    return runOn(device, {});
  } catch (const DeviceMemoryError& error) {
    if (device.kind != DeviceKind::automatic || ranks != nullptr) throw;
    device.kind = DeviceKind::cpu;
    // What the card has baked may go; what was there before is under the user's options still.
    if (isCacheNew) std::filesystem::remove_all(cacheFolder);
    const std::string warning = fmt::format("starting again on the CPU, because {}", error.what());
    printWarning(warning);
    return runOn(device, {warning});
  }
}

namespace {

/// Returns the pictures that are still to be rendered, from the cache.
std::optional<ReplayOptions> simulate(RunOptions options) {
  const PreviewOptions& preview = options.preview;
  Communicator* const ranks = options.scene.device.ranks;
  FrameRange range;
  bool rendersLater = false;
  runTogether(ranks, [&] {
    if (preview.draft) {
      options.scene.overrides.emplace_back("render.mode=draft");
      options.folder = folderForDrafts(options.folder, options.bake.force);
    }
    if (!options.pictures) return;
    const Scene scene = loadScene(options.scene.fileOrName, options.scene.overrides);
    const std::vector<double> times = pictureTimes(scene);
    range = parseRange(preview.frames.value_or(":"), int(times.size()));
    // Retimed pictures lie between the frames, and a picture needs more than one rank has.
    const bool isRetimed = !scene.render.retime.empty();
    rendersLater = isRetimed || ranks != nullptr;
    // Nothing after the last picture is needed.
    if (!isRetimed && range.last + 1 < std::ssize(times))
      options.scene.overrides.push_back(fmt::format("time.duration={}", (range.last + 0.5) / scene.time.fps));
  });
  if (rendersLater) {
    options.pictures = false;
    options.cache = options.bake.resume = true;
  }

  const Report report = runScene(options);
  const std::filesystem::path folder = options.folder;
  if (isFirstRank(ranks)) {
    fmt::print("{} frames, {} steps, on {}{}\n", report.frames.size(), report.steps, report.device.name,
               ranks != nullptr ? fmt::format(", split over {} ranks", report.ranks) : "");
    if (options.pictures) fmt::print("Video:  {}\n", (folder / videoName).string());
    if (options.cache) fmt::print("Cache:  {}\n", (folder / cacheName).string());
    fmt::print("Report: {}\n", (folder / reportName).string());
  }
  options.scene.device.ranks = nullptr;
  if (rendersLater)
    return ReplayOptions{.folder = options.folder,
                         .preview = preview,
                         .looks = {.device = options.scene.device},
                         .force = options.bake.force};
  if (preview.sheet) writeSheet(ResultFolder(folder, options.bake.force), range);
  return std::nullopt;
}

}  // namespace

void runCommand(RunOptions options) {
  DeviceOptions& device = options.scene.device;
  if (isOneOfSeveral() && device.threads == 0) device.threads = coresOfRank();
  std::optional<ReplayOptions> pictures;
  runAsJob(
      [&](Communicator* ranks) {
        device.ranks = ranks;
        withOriginInErrors(options.scene, [&] { pictures = simulate(options); });
      },
      options.pictures);
  if (pictures) withOriginInErrors(options.scene, [&] { renderCache(*pictures); });
}

}  // namespace meniscus::cli
