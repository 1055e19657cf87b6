// The commands that read a cache: `render` and `export`.
#include <fmt/core.h>

#include "commands.h"
#include "failures.h"
#include "frame_stamps.h"
#include "interrupt.h"
#include "pictures.h"
#include "previews.h"
#include "progress.h"
#include "team.h"

namespace meniscus::cli {
namespace {

using Names = ResultFolder::Names;
using NamesOfFrame = std::function<Names(int)>;

Cache openCache(const ReplayOptions& options) {
  const std::filesystem::path given = options.folder;
  const std::filesystem::path folder = Cache::isAt(given) ? given : given / cacheName;
  if (options.looks.fileOrName.empty()) return Cache(folder);
  SceneRecipe spare = readRecipe(options.looks.fileOrName, options.looks.overrides);
  sceneOf(spare);
  return {folder, spare};
}

SceneRecipe recipeOf(const Cache& cache, const SceneOptions& looks) {
  SceneRecipe recipe = looks.fileOrName.empty() ? cache.recipe() : readRecipe(looks.fileOrName);
  recipe.overrides.insert(recipe.overrides.end(), looks.overrides.begin(), looks.overrides.end());
  return recipe;
}

/// Only frames that are asked for by number can be had from a cache with a gap.
FrameRange rangeOf(const Cache& cache, int frames, const std::optional<std::string>& text) {
  const std::optional<std::filesystem::path> missing = cache.missingFrame();
  if (missing && (frames == 0 || runsToTheEnd(text.value_or(":"))))
    throw InputError(fmt::format("{} is missing; simulate --resume bakes it again", missing->string()));
  if (frames == 0)
    throw InputError(
        fmt::format("{} has no frames yet; go on with simulate --resume", cache.folder().string()));
  return parseRange(text.value_or(":"), frames);
}

/// A cache's frames, taken by the members of a team as they come free.
class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : cache_(openCache(options)),
        recipe_(recipeOf(cache_, options.looks)),
        scene_(cache_.sceneWithLooks(recipe_)),
        times_(pictureTimes(scene_)),
        stamps_(cache_, recipe_, scene_),
        frames_(stamps_.frames()),
        range_(rangeOf(cache_, frames_, options.preview.frames)),
        force_(options.force),
        folder_(options.output.value_or(options.folder), force_),
        world_(setUpWorld(scene_, options.looks.device)),
        playback_(cache_, world_) {
    for (const std::string& warning : world_.warnings()) printWarning(warning);
  }

  const Cache& cache() const { return cache_; }
  const Scene& scene() const { return scene_; }
  const ResultFolder& folder() const { return folder_; }
  World& world() { return world_; }
  /// Those that can be made now, and those of the whole scene.
  int frames() const { return frames_; }
  int allFrames() const { return int(times_.size()); }
  const FrameRange& range() const { return range_; }
  /// The simulated seconds from one frame to the next.
  double durationOf(int frame) const {
    if (scene_.render.retime.empty() || allFrames() == 1) return 1 / scene_.time.fps;
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, allFrames() - 1);
    return (times_[after] - times_[before]) / (after - before);
  }
  std::string stampOf(int frame) const { return stamps_.of(frame); }

  /// Refuses, with nothing changed, if a frame's files may not be written.
  void prepare(const NamesOfFrame& namesOf) const {
    for (int frame = range_.first; frame <= range_.last && !force_; frame += range_.step) {
      if (!folder_.isFinished(namesOf(frame), stampOf(frame))) folder_.requireOurs(namesOf(frame));
    }
    prepareFolder(folder_.path());
  }

  /// Calls `write` with the world at each unfinished frame. Returns when all are done: true for the one
  /// process that is to write what spans the frames.
  bool shareOut(const char* label, const NamesOfFrame& namesOf, const std::function<void(int)>& write) {
    const std::unique_ptr<Team> team = joinTeam();
    catchInterrupts();
    const int tasks = range_.count();
    std::optional<Progress> progress;
    if (team->isLeader()) progress.emplace(label, tasks);

    Failures failures;
    int made = 0;
    failures.attempt([&] {
      for (int task = team->takeTask(); task < tasks; task = team->takeTask()) {
        if (interrupted()) throw Error("interrupted");
        if (progress) progress->update(task);
        const int frame = range_.at(task);
        const std::unique_ptr<FileLock> turn = folder_.turnAt(namesOf(frame).front());
        if (!isToBeMade(namesOf(frame), stampOf(frame))) continue;
        runAbandonably([&] { playback_.seek(times_[frame]); });
        write(frame);
        ++made;
      }
    });
    const int failed = team->finish(int(failures.any()));
    progress.reset();
    if (failures.any())
      printNote("The finished frames are kept, and are skipped next time unless --force is given");
    failures.throwFirst();
    if (failed > 0)
      throw Error(fmt::format("{} of {} processes failed; the same command makes what is missing", failed,
                              team->size()));
    fmt::print("{} of {} frames made{}\n", made, tasks,
               team->size() > 1 ? " by this process"
               : made < tasks   ? "; the rest were finished already"
                                : "");
    if (team->isLeader() && frames_ < allFrames())
      printWarning(fmt::format("the cache has {} of its {} frames; simulate --resume adds the rest",
                               cache_.frames(), frameCount(scene_.time)));
    return team->isLeader() && !cache_.missingFrame();
  }

  /// Those of the whole cache whose files show the present scene.
  std::vector<int> finishedFrames(const NamesOfFrame& namesOf) const {
    std::vector<int> finished;
    for (int frame = 0; frame < frames_; ++frame) {
      if (std::filesystem::exists(folder_.pathOf(namesOf(frame).front())) &&
          folder_.isFinished(namesOf(frame), stampOf(frame)))
        finished.push_back(frame);
    }
    return finished;
  }

 private:
  bool isToBeMade(const Names& names, const std::string& stamp) const {
    const bool isFinished = !force_ && folder_.isFinished(names, stamp);
    for (const std::filesystem::path& name : names) {
      const ResultFolder::Standing standing = folder_.standingOf(name);
      if (standing == ResultFolder::Standing::cutShort)
        printWarning(fmt::format("{} is cut short; making it again", folder_.pathOf(name).string()));
      if (standing == ResultFolder::Standing::changed && isFinished)
        printNote(fmt::format("{} has been retouched, and is kept", folder_.pathOf(name).string()));
    }
    return !isFinished;
  }

  Cache cache_;
  SceneRecipe recipe_;
  Scene scene_;
  std::vector<double> times_;
  FrameStamps stamps_;
  int frames_;
  FrameRange range_;
  bool force_;
  ResultFolder folder_;
  World world_;
  Playback playback_;
};

Names inExportFolder(Names names) {
  for (std::filesystem::path& name : names) name = "export" / name;
  return names;
}

/// Of all the cache's frames, if they are all finished; or else of those of a stride, at the same pace.
void joinIntoVideo(const Replay& replay, const NamesOfFrame& namesOf, bool force) {
  const ResultFolder& folder = replay.folder();
  const std::string video = folder.pathOf(videoName).string();
  const bool areAllFinished = std::ssize(replay.finishedFrames(namesOf)) == replay.frames();
  if (!areAllFinished && replay.range().step == 1) return;
  const FrameRange range = areAllFinished ? FrameRange{0, replay.frames() - 1} : replay.range();
  const double rate = playbackRate(replay.scene()) / range.step;
  const bool isPart = range.count() < replay.allFrames() || replay.scene().render.mode == RenderMode::draft;
  if (isPart && !force && folder.isWhole(videoName))
    return printWarning(fmt::format("{} is of a whole bake, and is kept until this one is whole", video));

  Names pictures;
  std::string stamp = fmt::format("{}{} fps", isPart ? partMark : "", rate);
  for (int frame = range.first; frame <= range.last; frame += range.step) {
    pictures.push_back(folder.pathOf(namesOf(frame).front()));
    stamp += fmt::format(" {:08x}", contentsOf(pictures.back()).value_or(FileContents()).crc32);
  }
  const std::unique_ptr<FileLock> turn = folder.turnAt(videoName);
  if (force || !folder.isFinished({videoName}, stamp)) {
    try {
      folder.write({videoName}, stamp, [&] { runAbandonably([&] { writeVideo(pictures, video, rate); }); });
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}; remove that file, and render makes it again", error.what()));
    }
  }
  fmt::print("Video:  {}\n", video);
}

void renderOn(const ReplayOptions& options) {
  Replay replay(options);
  const ResultFolder& folder = replay.folder();
  folder.requireOurs({videoName});
  if (options.preview.sheet) folder.requireOurs({sheetName});
  View view(replay.world());
  const NamesOfFrame namesOf = [&](int frame) { return picturesOf(frame, view.settings()); };
  replay.prepare(namesOf);
  const std::unique_ptr<FileLock> lock = folder.lockPictures(FileLock::Kind::shared);
  const auto write = [&](int frame) {
    view.setFrameDuration(replay.durationOf(frame));
    takePictures(view, frame, folder, replay.stampOf(frame));
  };
  if (!replay.shareOut("Rendering", namesOf, write)) return;

  folder.remove(folder.filesIn("frames", replay.allFrames()));
  fmt::print("Frames: {}\n", folder.pathOf("frames").string());
  if (options.preview.sheet) writeSheet(folder, replay.range());
  joinIntoVideo(replay, namesOf, options.force);
}

void exportOn(const ReplayOptions& options, const ExportOptions& wanted) {
  Replay replay(options);
  const ResultFolder& folder = replay.folder();
  const std::filesystem::path target = folder.pathOf("export");
  Exporter exporter(replay.world());
  const Names index = inExportFolder(exporter.indexFiles(wanted));
  folder.requireOurs(index);
  const NamesOfFrame namesOf = [&](int frame) { return inExportFolder(exporter.filesOf(frame, wanted)); };
  replay.prepare(namesOf);
  const auto write = [&](int frame) {
    folder.write(namesOf(frame), replay.stampOf(frame),
                 [&] { runAbandonably([&] { exporter.writeFrame(frame, wanted, target); }); });
  };
  if (!replay.shareOut("Exporting", namesOf, write)) return;

  folder.remove(folder.filesIn("export", replay.allFrames()));
  const std::unique_ptr<FileLock> turn = folder.turnAt(index.front());
  folder.write(index, "",
               [&] { exporter.writeIndex(replay.cache(), replay.finishedFrames(namesOf), wanted, target); });
  fmt::print("Export: {}\n", target.string());
}

void onCpuIfCardIsFull(ReplayOptions options, const std::function<void(const ReplayOptions&)>& command) {
  try {
    command(options);
  } catch (const DeviceMemoryError& error) {
    if (options.looks.device.kind != DeviceKind::automatic || isOneOfSeveral()) throw;
    printWarning(fmt::format("going on with the CPU, because {}", error.what()));
    options.looks.device.kind = DeviceKind::cpu;
    command(options);
  }
}

}  // namespace

void renderCache(ReplayOptions options) {
  if (options.preview.draft) {
    options.looks.overrides.emplace_back("render.mode=draft");
    options.output = folderForDrafts(options.output.value_or(options.folder), options.force);
  }
  onCpuIfCardIsFull(options, renderOn);
}

void exportCache(const ReplayOptions& options, const ExportOptions& wanted) {
  onCpuIfCardIsFull(options, [&](const ReplayOptions& chosen) { exportOn(chosen, wanted); });
}

}  // namespace meniscus::cli
