// Which files an export has for each frame.
#pragma once

#include <fmt/core.h>

#include "meniscus/export.h"

namespace meniscus {

enum class Subject { surface, particles, whitewater, sea, wetness, solid };

struct Part {
  Subject subject;
  ExportFormat format;
  bool isMain = false;    ///< The others have a folder each.
  std::size_t solid = 0;  ///< One that deforms.

  std::string name() const {
    if (subject == Subject::solid) return fmt::format("solids/solid{}", solid);
    return std::array{"surface", "particles", "whitewater", "sea", "wetness"}.at(std::size_t(subject));
  }
  std::string fileOf(int frame) const {
    const char* ending = std::array{"ply", "obj", "vdb", "vtk", "usda"}.at(std::size_t(format));
    return fmt::format("{}{:04}.{}", isMain ? "" : name() + "/", frame, ending);
  }
};

inline std::vector<Part> partsOf(const Scene& scene, const ExportOptions& options) {
  const bool isVtk = options.format == ExportFormat::vtk;
  std::vector<Part> parts{{isVtk ? Subject::particles : Subject::surface, options.format, true}};
  if (options.sea && !scene.sea) throw InputError("the scene has no sea to export; leave out --sea");
  if (options.wetness) parts.push_back({Subject::wetness, ExportFormat::ply});
  if (options.format == ExportFormat::usd) return parts;  // One file has all the rest.
  if (options.particles && !isVtk) parts.push_back({Subject::particles, ExportFormat::ply});
  if (scene.whitewater.enabled)
    parts.push_back({Subject::whitewater, isVtk ? ExportFormat::vtk : ExportFormat::ply});
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    if (isDeforming(scene.solids[solid].shape))
      parts.push_back({Subject::solid, ExportFormat::ply, false, solid});
  }
  if (options.sea)
    parts.push_back(
        {Subject::sea, options.format == ExportFormat::obj ? ExportFormat::obj : ExportFormat::ply});
  return parts;
}

}  // namespace meniscus
