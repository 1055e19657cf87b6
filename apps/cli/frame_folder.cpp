#include "frame_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "meniscus/error.h"

namespace meniscus::cli {
namespace {

void throwIf(std::error_code error, const char* action, const std::filesystem::path& path) {
  if (error) throw OutputError(fmt::format("cannot {} {}: {}", action, path.string(), error.message()));
}

void removeFile(const std::filesystem::path& file) {
  std::error_code error;
  std::filesystem::remove(file, error);
  throwIf(error, "remove", file);
}

}  // namespace

FrameFolder::FrameFolder(std::filesystem::path folder, int frames) : folder_(std::move(folder)) {
  const std::filesystem::path record = folder_ / ".meniscus-frames";
  int earlierFrames = 0;
  std::ifstream(record) >> earlierFrames;

  for (int index = earlierFrames; index < frames; ++index) {
    std::error_code unreadable;
    if (!std::filesystem::exists(frame(index), unreadable)) continue;
    throw InputError(
        fmt::format("{} is not from an earlier run, and would be replaced; move it, or choose "
                    "another folder with -o",
                    frame(index).string()));
  }

  makeFolder(folder_ / "frames");
  if (earlierFrames > 0) removeFile(video());
  for (int index = 0; index < earlierFrames; ++index) removeFile(frame(index));
  if (!(std::ofstream(record) << frames << std::endl))
    throwIf({errno, std::generic_category()}, "write", record);
}

std::filesystem::path FrameFolder::frame(int index) const {
  return folder_ / "frames" / fmt::format("{:04}.png", index);
}

void makeFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  throwIf(error, "make the folder", folder);
}

}  // namespace meniscus::cli
