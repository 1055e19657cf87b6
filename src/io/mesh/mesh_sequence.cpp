// Numbered mesh files, as the poses of one mesh.
#include <fmt/format.h>

#include <charconv>

#include "core/spelling.h"
#include "io/mesh/mesh_checks.h"
#include "io/mesh/mesh_clips.h"
#include "io/mesh/mesh_text.h"
#include "io/mesh/pose_list.h"
#include "platform/files.h"

namespace meniscus {
namespace {

using std::filesystem::path;

/// In the order of their numbers, which may start anywhere but have no gap.
std::vector<path> filesOfSequence(const path& pattern) {
  const std::string name = pattern.filename();
  const std::size_t end = name.rfind('#') + 1;
  const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
  const auto fileOf = [&](int number) {
    return pattern.parent_path() /
           fmt::format("{}{:0{}}{}", name.substr(0, start), number, end - start, name.substr(end));
  };

  std::map<int, path> files;
  std::error_code noFolder;
  for (const auto& entry : std::filesystem::directory_iterator(pattern.parent_path() / ".", noFolder)) {
    const std::string found = entry.path().filename();
    if (found.size() <= start || !found.starts_with(name.substr(0, start))) continue;
    int number = 0;
    const auto [rest, error] = std::from_chars(found.data() + start, found.data() + found.size(), number);
    if (error == std::errc() && name.substr(end) == rest) files[number] = pattern.parent_path() / found;
  }
  if (files.empty())
    throw InputError(fmt::format("there is no file of the sequence {}, such as {}", pattern.string(),
                                 fileOf(1).filename().string()));

  std::vector<path> listed;
  for (const auto& [number, file] : files) {
    if (const int due = files.begin()->first + int(listed.size()); number != due)
      throw InputError(
          fmt::format("{} is missing from its sequence, which runs from {} to {}; export it again",
                      fileOf(due).string(), files.begin()->first, files.rbegin()->first));
    listed.push_back(file);
  }
  return listed;
}

PosedPoints pointsIn(const path& file, UpAxis up) {
  checkMeshFile(file);
  const std::string ending = lowerCase(file.extension().string());
  const std::string bytes = tidiedMesh(readWholeFile(file), ending);
  if (ending == ".gltf" || ending == ".glb")
    return pointsAtRest(MeshImport(file, animatedGltfOf(bytes, file.parent_path())), yUpFrom(up));
  return pointsAtRest(MeshImport(file, FilesInMemory{{file.filename(), bytes}}), yUpFrom(up));
}

}  // namespace

std::shared_ptr<const Mesh> loadMeshSequence(const path& pattern, UpAxis up) {
  if (pattern.filename().string().find('#') == std::string::npos)
    throw InputError(fmt::format("{} has no # in place of a number", pattern.string()));
  PoseList poses;
  std::optional<PosedPoints> first;
  for (const path& file : filesOfSequence(pattern)) {
    try {
      const PosedPoints pose = pointsIn(file, up);
      if (!first) first = pose;
      if (pose.triangles.empty()) throw InputError("it has no faces; export it with its surfaces");
      // A polygon that bends may be split another way, so only the counts must agree.
      if (pose.points.size() != first->points.size() || pose.triangles.size() != first->triangles.size())
        throw InputError(fmt::format(
            "it has {} triangles and {} points, and the sequence's first has {} and {}; export every frame "
            "with the same faces",
            pose.triangles.size(), pose.points.size(), first->triangles.size(), first->points.size()));
      poses.add(pose.points);
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot read the mesh {}: {}", file.string(), error.what()));
    }
  }
  return std::make_shared<Mesh>(poses.take(std::move(first.value().triangles)));
}

}  // namespace meniscus
