#include "run_folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "console.h"
#include "meniscus/error.h"

namespace meniscus::cli {
namespace {

using Names = ResultFolder::Names;
using Standing = ResultFolder::Standing;

/// Whether the shorter is the start of the longer. Any change to a simulation changes the bits of these sums.
bool isSameSimulation(const std::vector<Measurements>& one, const std::vector<Measurements>& other) {
  const auto figuresOf = [](const Measurements& frame) {
    std::vector<double> figures{frame.time, double(frame.particles), frame.kineticEnergy,
                                frame.potentialEnergy};
    for (const BodyReading& body : frame.bodies)
      figures.insert(figures.end(), {body.position.x, body.position.y, body.position.z});
    return figures;
  };
  const auto [inOne, inOther] = std::ranges::mismatch(one, other, {}, figuresOf, figuresOf);
  return !one.empty() && !other.empty() && (inOne == one.end() || inOther == other.end());
}

Names operator+(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Names videoIn(const ResultFolder& folder) {
  return folder.standingOf(videoName) == Standing::ours ? Names{videoName} : Names{};
}

}  // namespace

std::optional<Report> reportIn(const std::filesystem::path& folder) try {
  return readReport(folder / reportName);
} catch (const InputError&) {
  return std::nullopt;
}

RunFolder::RunFolder(const std::filesystem::path& folder, Kind kind)
    : kind_(kind), folder_(folder, kind.force), unfinished_(folder / unfinishedName, kind.force) {
  prepareFolder(folder);
  lock_.emplace(folder).take(FileLock::Kind::exclusive, folder);
  if (kind.pictures) picturesLock_ = folder_.lockPictures(FileLock::Kind::exclusive);
  earlier_ = reportIn(folder);
}

void RunFolder::begin(const std::vector<Measurements>& resumed) {
  isResumed_ = !resumed.empty();
  const bool isFinished = earlier_ && earlier_->complete;
  const bool goesOn = earlier_ && isSameSimulation(earlier_->frames, resumed) &&
                      (!isFinished || resumed.size() >= earlier_->frames.size());
  const auto hasOtherResults = [&] {
    return !(videoIn(folder_) + folder_.filesIn("frames") + folder_.filesIn("export")).empty();
  };
  isStaged_ = !goesOn && (isFinished || (kind_.pictures ? folder_.isWhole(videoName) : hasOtherResults()));
  if (isStaged_) {
    unfinished_.requireOurReport(reportName);
    prepareFolder(unfinished_.path());
    printNote(fmt::format("What {} holds stays until this run is complete; meanwhile it goes to {}",
                          folder_.path().string(), unfinished_.path().string()));
  }
  if (!isStaged_ && !kind_.pictures) return;
  target().remove({videoName});
  const std::optional<Report> last = reportIn(target().path());
  if (!last || !isSameSimulation(last->frames, resumed)) target().remove(target().filesIn("frames"));
}

/// Frames that a cache still has are brought up to date by `render` and `export`, so those may stay.
Names RunFolder::staleFiles(const Report& report) const {
  const std::size_t before = earlier_ ? earlier_->frames.size() : report.frames.size();
  const bool isSame = (earlier_ ? isSameSimulation(earlier_->frames, report.frames) : isResumed_) &&
                      (kind_.cache || before == report.frames.size());
  Names stale = isSame ? Names{} : folder_.filesIn("export");
  if (kind_.pictures) return stale;
  if (!isSame) stale = stale + folder_.filesIn("frames");
  if (isSame && before <= report.frames.size()) return stale;
  if (folder_.standingOf(videoName) == Standing::changed)
    printWarning(fmt::format("{} is of an earlier simulation, and stays because it has been changed",
                             folder_.pathOf(videoName).string()));
  return stale + videoIn(folder_);
}

void RunFolder::setAside(Names names) const {
  if (names.empty()) return;
  if (isStaged_ && earlier_) names.emplace_back(reportName);
  std::filesystem::path aside = folder_.pathOf("earlier");
  for (int number = 2; exists(aside); ++number) aside = folder_.pathOf(fmt::format("earlier-{}", number));
  folder_.move(names, ResultFolder(aside, false), false);
  for (const char* part : {"frames", "export"})
    ResultFolder(folder_.pathOf(part), false).removeEmptyFolders();
  printNote(fmt::format("The results of the earlier simulation are now in {}", aside.string()));
}

void RunFolder::publish(const Report& report) {
  if (!isStaged_) {
    setAside(staleFiles(report));
    // What an earlier attempt left there is now outdone.
    unfinished_.remove(unfinished_.filesIn("frames") + Names{videoName});
    if (isUnchangedReport(unfinished_.pathOf(reportName)))
      std::filesystem::remove(unfinished_.pathOf(reportName));
    unfinished_.removeEmptyFolders();
    return;
  }
  const Names pictures = unfinished_.filesIn("frames") + videoIn(unfinished_);
  folder_.requireOurs(pictures);
  folder_.requireOurReport(reportName);
  setAside(staleFiles(report));
  if (kind_.pictures) folder_.remove(folder_.filesIn("frames"));
  unfinished_.move(pictures, folder_, true);
  unfinished_.move({reportName}, folder_, false);
  unfinished_.removeEmptyFolders();
  isStaged_ = false;
}

}  // namespace meniscus::cli
