// The names in a cache's folder.
#pragma once

#include <filesystem>
#include <set>

namespace meniscus {

std::filesystem::path sceneFile(const std::filesystem::path& cache);
std::filesystem::path copiesFolder(const std::filesystem::path& cache);
std::filesystem::path frameFile(const std::filesystem::path& cache, int frame);
/// The one that follows `frame`.
std::filesystem::path checkpointFile(const std::filesystem::path& cache, int frame);

std::set<int> framesIn(const std::filesystem::path& cache);
std::set<int> checkpointsIn(const std::filesystem::path& cache);

}  // namespace meniscus
