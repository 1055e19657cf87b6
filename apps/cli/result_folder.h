#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace meniscus::cli {

constexpr const char* cacheName = "cache";
constexpr const char* reportName = "report.json";
constexpr const char* videoName = "video.mp4";

/// Knows which files of an output folder are ours, and what they were made from. Each of ours has a twin
/// under the hidden folder .meniscus, which is empty until the file is finished, and then holds a stamp.
/// Names are relative to the folder. Methods that write throw OutputError.
class ResultFolder {
 public:
  using Names = std::vector<std::filesystem::path>;

  explicit ResultFolder(std::filesystem::path folder);
  std::filesystem::path pathOf(const std::filesystem::path& name) const { return folder_ / name; }

  /// Throws InputError if one of them is there, and is someone else's.
  void requireOurs(const Names& names) const;
  bool isFinished(const Names& names, const std::string& stamp) const;

  /// Makes them ours and unfinished, and makes their folders.
  void claim(const Names& names) const;
  /// Of files that were claimed and then written.
  void finish(const Names& names, const std::string& stamp) const;
  /// Calls `write` unless they are finished and `again` is false, and says whether it did. Another program
  /// that asks for the same files waits meanwhile.
  bool make(const Names& names, const std::string& stamp, bool again,
            const std::function<void()>& write) const;

  /// Only if it is ours.
  void remove(const std::filesystem::path& name) const;
  /// Ours anywhere under `part` whose number is `first` or more.
  void removeFrames(const std::filesystem::path& part, int first) const;

 private:
  std::filesystem::path twinOf(const std::filesystem::path& name) const {
    return folder_ / ".meniscus" / name;
  }

  std::filesystem::path folder_;
};

/// Makes it, with its parents. Throws OutputError now, and not after the work, if it is read-only.
void prepareFolder(const std::filesystem::path& folder);

}  // namespace meniscus::cli
