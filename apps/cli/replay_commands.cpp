// The commands that read a cache: `render` and `export`.
#include <fmt/core.h>

#include <charconv>

#include "commands.h"
#include "failures.h"
#include "frame_stamps.h"
#include "interrupt.h"
#include "pictures.h"
#include "progress.h"
#include "team.h"

namespace meniscus::cli {
namespace {

using Names = ResultFolder::Names;
using NamesOfFrame = std::function<Names(int)>;

struct FrameRange {
  int first = 0;
  int last = 0;
};

/// "A:B", where either may be left out, or "A".
FrameRange parseRange(const std::string& text, int frames) {
  const auto numberOr = [&](std::string_view part, int otherwise) {
    int number = otherwise;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (part.empty() || (error == std::errc() && end == part.data() + part.size())) return number;
    throw InputError(fmt::format("--frames {}: write A:B, as in 0:24", text));
  };
  const FrameRange range{numberOr(text.substr(0, text.find(':')), 0),
                         numberOr(text.substr(text.find(':') + 1), frames - 1)};
  if (range.first < 0 || range.first > range.last || range.last >= frames)
    throw InputError(fmt::format("--frames {}: must rise within the cache's frames, 0:{}", text, frames - 1));
  return range;
}

Cache openCache(const std::filesystem::path& folder) {
  Cache cache(Cache::isAt(folder) ? folder : folder / cacheName);
  if (cache.frames() == 0)
    throw InputError(
        fmt::format("{} has no frames yet; go on with simulate --resume", cache.folder().string()));
  return cache;
}

SceneRecipe recipeOf(const Cache& cache, const SceneOptions& looks) {
  SceneRecipe recipe = looks.fileOrName.empty() ? cache.recipe() : readRecipe(looks.fileOrName);
  recipe.overrides.insert(recipe.overrides.end(), looks.overrides.begin(), looks.overrides.end());
  return recipe;
}

/// A cache's frames, taken by the members of a team as they come free.
class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : cache_(openCache(options.folder)),
        recipe_(recipeOf(cache_, options.looks)),
        scene_(cache_.sceneWithLooks(recipe_)),
        stamps_(cache_, recipe_),
        frames_(cache_.frames()),
        range_(parseRange(options.frames.value_or(":"), frames_)),
        force_(options.force),
        output_(options.output.value_or(options.folder)),
        folder_(output_),
        world_(scene_, options.looks.device) {}

  const Cache& cache() const { return cache_; }
  const Scene& scene() const { return scene_; }
  const ResultFolder& folder() const { return folder_; }
  World& world() { return world_; }
  std::string stampOf(int frame) const { return stamps_.of(frame); }

  /// Calls `write` with the world at each unfinished frame. Returns when all are done: true for the leader.
  bool shareOut(const char* label, const NamesOfFrame& namesOf, const std::function<void(int)>& write) {
    for (int frame = range_.first; frame <= range_.last && !force_; ++frame)
      folder_.requireOurs(namesOf(frame));
    prepareFolder(output_);
    const std::unique_ptr<Team> team = joinTeam();
    catchInterrupts();
    const int tasks = range_.last - range_.first + 1;
    std::optional<Progress> progress;
    if (team->isLeader()) progress.emplace(label, tasks);

    Failures failures;
    int made = 0;
    failures.attempt([&] {
      for (int task = team->takeTask(); task < tasks; task = team->takeTask()) {
        if (interrupted()) throw Error("interrupted");
        if (progress) progress->update(task);
        const int frame = range_.first + task;
        made += int(folder_.make(namesOf(frame), stampOf(frame), force_, [&] {
          cache_.load(frame, world_);
          write(frame);
        }));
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
    if (team->isLeader() && frames_ < frameCount(scene_.time))
      printWarning(fmt::format("the cache has {} of its {} frames; simulate --resume adds the rest", frames_,
                               frameCount(scene_.time)));
    return team->isLeader();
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
  Cache cache_;
  SceneRecipe recipe_;
  Scene scene_;
  FrameStamps stamps_;
  int frames_;
  FrameRange range_;
  bool force_;
  std::filesystem::path output_;
  ResultFolder folder_;
  World world_;
};

Names inExportFolder(Names names) {
  for (std::filesystem::path& name : names) name = "export" / name;
  return names;
}

}  // namespace

void renderCache(const ReplayOptions& options) {
  Replay replay(options);
  const ResultFolder& folder = replay.folder();
  if (!options.force) folder.requireOurs({videoName});
  View view(replay.world());
  const NamesOfFrame namesOf = [&](int frame) { return picturesOf(frame, view.settings()); };
  if (!replay.shareOut("Rendering", namesOf, [&](int frame) { takePictures(view, frame, folder); })) return;

  folder.removeFrames("frames", frameCount(replay.scene().time));
  fmt::print("Frames: {}\n", folder.pathOf("frames").string());
  const std::vector<int> finished = replay.finishedFrames(namesOf);
  if (std::ssize(finished) < replay.cache().frames()) return;
  Names pictures;
  std::string stamp;
  for (const int frame : finished) {
    pictures.push_back(folder.pathOf(namesOf(frame).front()));
    stamp += replay.stampOf(frame);
  }
  folder.make({videoName}, stamp, options.force,
              [&] { writeVideo(pictures, folder.pathOf(videoName), replay.scene().time.fps); });
  fmt::print("Video:  {}\n", folder.pathOf(videoName).string());
}

void exportCache(const ReplayOptions& options, const ExportOptions& wanted) {
  Replay replay(options);
  const ResultFolder& folder = replay.folder();
  const std::filesystem::path target = folder.pathOf("export");
  Exporter exporter(replay.world());
  const Names index = inExportFolder(exporter.indexFiles(wanted));
  if (!options.force) folder.requireOurs(index);
  const NamesOfFrame namesOf = [&](int frame) { return inExportFolder(exporter.filesOf(frame, wanted)); };
  if (!replay.shareOut("Exporting", namesOf, [&](int frame) { exporter.writeFrame(frame, wanted, target); }))
    return;

  folder.removeFrames("export", frameCount(replay.scene().time));
  folder.make(index, "", true,
              [&] { exporter.writeIndex(replay.cache(), replay.finishedFrames(namesOf), wanted, target); });
  fmt::print("Export: {}\n", target.string());
}

}  // namespace meniscus::cli
