// Writes frames and checkpoints behind a world's back, one after another and each whole or not at all.
//
// Ranks each write a part. The file that names the parts comes once all have done so, and parts have new
// names each time; so whenever a rank dies, every file that is there has all of its parts.
#pragma once

#include <filesystem>
#include <functional>
#include <future>

#include "core/record.h"
#include "device/ranks.h"

namespace meniscus {

class StateWriter {
 public:
  struct File {
    std::filesystem::path path;
    Record record;
  };

  /// After `wait`. `then` is called, on the first rank, once they are all there.
  void start(Ranks& ranks, std::vector<File> files, std::function<void()> then);
  /// Throws OutputError on every rank, if any could not write.
  void wait(Ranks& ranks);

 private:
  std::function<void()> commit_;
  std::future<void> writing_;  ///< Last, so that it ends before what it uses.
};

/// With its parts.
void removeState(const std::filesystem::path& file);

}  // namespace meniscus
