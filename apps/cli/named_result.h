#pragma once

#include "result_folder.h"

namespace meniscus::cli {

/// A result whose file the user has named, under the same rule as those of an output folder.
class NamedResult {
 public:
  /// Throws InputError if the file may not be replaced.
  NamedResult(const std::filesystem::path& file, bool force)
      : folder_(file.parent_path(), force), name_(file.filename()) {
    folder_.requireOurs({name_});
  }

  void prepare() const { prepareFolder(folder_.path()); }
  bool isWhole() const { return folder_.isWhole(name_); }
  void write(const std::string& stamp, const std::function<void()>& writeFile) const {
    folder_.write({name_}, stamp, writeFile);
  }
  /// Takes it for ours as it is now.
  void record() const { folder_.record({name_}, ""); }

 private:
  ResultFolder folder_;
  std::filesystem::path name_;
};

}  // namespace meniscus::cli
