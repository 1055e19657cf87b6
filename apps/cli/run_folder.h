#pragma once

#include <optional>

#include "meniscus/report.h"
#include "result_folder.h"

namespace meniscus::cli {

/// The output folder of `run` or `simulate`, which has one writer at a time. A finished result in it stays
/// until the new one is complete; meanwhile, that goes to its subfolder "unfinished".
class RunFolder {
 public:
  struct Kind {
    bool pictures;
    bool cache;
    bool force;
  };

  /// Makes it if need be. Throws InputError if another program is writing there.
  RunFolder(const std::filesystem::path& folder, Kind kind);

  /// Chooses where the run goes, and clears what an unfinished one left there. `resumed` are its frames so
  /// far.
  void begin(const std::vector<Measurements>& resumed);
  const ResultFolder& target() const { return isStaged_ ? unfinished_ : folder_; }

  /// Puts a complete result in its place, and what is left of another simulation in the subfolder "earlier".
  void publish(const Report& report);

 private:
  ResultFolder::Names staleFiles(const Report& report) const;
  void setAside(ResultFolder::Names names) const;

  Kind kind_;
  ResultFolder folder_;
  ResultFolder unfinished_;
  std::optional<FileLock> lock_;
  std::unique_ptr<FileLock> picturesLock_;
  std::optional<Report> earlier_;
  bool isResumed_ = false;
  bool isStaged_ = false;
};

/// Empty if it is not there, or is not a report.
std::optional<Report> reportIn(const std::filesystem::path& folder);

}  // namespace meniscus::cli
