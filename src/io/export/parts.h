// Which files an export has for each frame.
#pragma once

#include <fmt/core.h>

#include "meniscus/export.h"

namespace meniscus {

enum class Subject { surface, particles, whitewater, sea };

struct Part {
  Subject subject;
  ExportFormat format;
  bool isMain = false;  ///< The others have a folder each.

  const char* name() const {
    return std::array{"surface", "particles", "whitewater", "sea"}.at(std::size_t(subject));
  }
  std::string fileOf(int frame) const {
    const char* ending = std::array{"ply", "obj", "vdb", "vtk"}.at(std::size_t(format));
    return fmt::format("{}{}{:04}.{}", isMain ? "" : name(), isMain ? "" : "/", frame, ending);
  }
};

inline std::vector<Part> partsOf(const Scene& scene, const ExportOptions& options) {
  const bool isVtk = options.format == ExportFormat::vtk;
  std::vector<Part> parts{{isVtk ? Subject::particles : Subject::surface, options.format, true}};
  if (options.particles && !isVtk) parts.push_back({Subject::particles, ExportFormat::ply});
  if (scene.whitewater.enabled)
    parts.push_back({Subject::whitewater, isVtk ? ExportFormat::vtk : ExportFormat::ply});
  if (options.sea && !scene.sea) throw InputError("the scene has no sea to export; leave out --sea");
  if (options.sea)
    parts.push_back(
        {Subject::sea, options.format == ExportFormat::obj ? ExportFormat::obj : ExportFormat::ply});
  return parts;
}

}  // namespace meniscus
