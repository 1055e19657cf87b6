#include "io/cache/cache_files.h"

#include <fmt/core.h>

#include <charconv>

namespace meniscus {
namespace {

using std::filesystem::path;

std::set<int> numbersIn(const path& cache, path (*fileOf)(const path&, int)) {
  std::set<int> numbers;
  std::error_code noFolder;
  for (const auto& entry : std::filesystem::directory_iterator(cache, noFolder)) {
    const std::string name = entry.path().filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (fileOf(cache, number).filename() == name) numbers.insert(number);
  }
  return numbers;
}

}  // namespace

path sceneFile(const path& cache) { return cache / "scene.chunks"; }
path copiesFolder(const path& cache) { return cache / "files"; }
path frameFile(const path& cache, int frame) { return cache / fmt::format("{:04}.frame", frame); }
path checkpointFile(const path& cache, int frame) { return cache / fmt::format("{:04}.checkpoint", frame); }

std::set<int> framesIn(const path& cache) { return numbersIn(cache, frameFile); }
std::set<int> checkpointsIn(const path& cache) { return numbersIn(cache, checkpointFile); }

}  // namespace meniscus
