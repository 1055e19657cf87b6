// The one rule for results: without --force, a file is replaced only if the program wrote it, and nobody has
// changed it since.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "file_record.h"
#include "platform/file_lock.h"
#include "platform/files.h"

namespace meniscus::cli {

constexpr const char* cacheName = "cache";
constexpr const char* reportName = "report.json";
constexpr const char* videoName = "video.mp4";
/// Holds what would otherwise have replaced a better result.
constexpr const char* unfinishedName = "unfinished";
/// Opens the stamp of a video or a table that lacks some of its frames or rows, and of a draft.
constexpr const char* partMark = "part ";

/// Knows which files of an output folder are ours, and what they were made from, by a record of each under
/// the hidden folder .meniscus. Names are relative to the folder. Methods that write throw OutputError.
class ResultFolder {
 public:
  using Names = std::vector<std::filesystem::path>;
  enum class Standing {
    absent,
    ours,
    cutShort,  ///< Empty, or a frame of ours without its end: nothing is lost with it.
    changed,
    foreign,
  };

  ResultFolder(std::filesystem::path folder, bool force);

  const std::filesystem::path& path() const { return folder_; }
  std::filesystem::path pathOf(const std::filesystem::path& name) const { return folder_ / name; }
  Standing standingOf(const std::filesystem::path& name) const;
  /// Throws InputError if one of them may not be replaced.
  void requireOurs(const Names& names) const;
  /// As requireOurs, for a report, which has a checksum in place of a record.
  void requireOurReport(const std::filesystem::path& name) const;

  /// A retouched PNG counts, so that it is kept and goes into the video.
  bool isFinished(const Names& names, const std::string& stamp) const;
  /// Whether it is there, without the mark of a part.
  bool isWhole(const std::filesystem::path& name) const;
  /// Ours anywhere under `part` whose number is `first` or more; with no number, all of ours there.
  Names filesIn(const std::filesystem::path& part, std::optional<int> first = std::nullopt) const;

  /// Another program that asks for the same file waits for as long as this lives.
  std::unique_ptr<FileLock> turnAt(const std::filesystem::path& name) const;
  /// For as long as this lives, no other program has the frames and the video in a way that conflicts.
  std::unique_ptr<FileLock> lockPictures(FileLock::Kind kind) const;

  /// Makes their folders, calls `writeFiles`, and records them. Throws InputError as requireOurs does.
  void write(const Names& names, const std::string& stamp, const std::function<void()>& writeFiles) const;
  /// Takes them for ours as they are now.
  void record(const Names& names, const std::string& stamp) const;
  /// Leaves alone those that are not ours.
  void restamp(const Names& names, const std::string& stamp) const;
  void remove(const Names& names) const;
  /// With their records, if `target` is to know them as its own.
  void move(const Names& names, const ResultFolder& target, bool withRecords) const;
  /// The folder itself too, if that leaves it empty.
  void removeEmptyFolders() const;

 private:
  std::filesystem::path recordPath(const std::filesystem::path& name) const;
  std::optional<FileRecord> recordOf(const std::filesystem::path& name) const;
  [[noreturn]] void refuse(const std::filesystem::path& name, bool wasOurs) const;

  std::filesystem::path folder_;
  bool force_;
};

}  // namespace meniscus::cli
