#pragma once

#include <filesystem>

namespace meniscus::cli {

/// The pictures of a run. A hidden file records how many frames the last run here set out to write, so
/// that those can be cleared away without touching anyone else's numbered pictures.
class FrameFolder {
 public:
  /// Removes the last run's frames and video. Throws InputError, with nothing changed, if one of the
  /// new frames would replace a file that is not ours.
  FrameFolder(std::filesystem::path folder, int frames);

  std::filesystem::path frame(int index) const;
  std::filesystem::path video() const { return folder_ / "video.mp4"; }

 private:
  std::filesystem::path folder_;
};

/// With its parents. Throws OutputError.
void makeFolder(const std::filesystem::path& folder);

}  // namespace meniscus::cli
