// A world's frames for other programs, in metres and seconds with Y up. docs/export.md describes the files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/cache.h"
#include "meniscus/world.h"

namespace meniscus {

/// Closed: each edge has two faces, which run along it in opposite directions. Faces wind anticlockwise
/// as seen from outside the liquid.
struct SurfaceMesh {
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<float, 3>> normals;
  std::vector<std::array<float, 3>> velocities;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  /// Linear sRGB, as `Liquid::color`. Empty unless a fill or an emitter has one.
  std::vector<std::array<float, 3>> colors;
  std::vector<std::array<float, 3>> vorticities;  ///< 1/s.
  std::vector<float> ages;             ///< s since the liquid was emitted, or the simulation began.
  std::vector<std::uint32_t> sources;  ///< The fills are numbered from 0, and then the emitters.
};

enum class ExportFormat { ply, obj, vdb, vtk, usd };

struct ExportOptions {
  ExportFormat format = ExportFormat::ply;
  bool particles = false;  ///< Also the liquid's particles, which are all that VTK holds anyway.
  bool sea = false;        ///< Also the sea around the domain, as a mesh.
  bool wetness = false;    ///< Also how wet the solids are, as points on them.
};

/// The world must outlive this.
class MENISCUS_API Exporter {
 public:
  explicit Exporter(World& world);
  ~Exporter();

  /// Of the world as it stands, cut off at the walls and solids.
  SurfaceMesh surface();

  /// The files of a frame, from the export's folder.
  std::vector<std::filesystem::path> filesOf(int frame, const ExportOptions& options) const;
  /// Writes those, of the world as it stands. Each appears whole or not at all. Throws OutputError.
  void writeFrame(int frame, const ExportOptions& options, const std::filesystem::path& folder);

  /// The files that span frames: times, solids and probes.
  std::vector<std::filesystem::path> indexFiles(const ExportOptions& options) const;
  /// Writes those, for these frames of the cache that the world was made from, numbered as `pictureTimes`
  /// are.
  void writeIndex(const Cache& cache, const std::vector<int>& frames, const ExportOptions& options,
                  const std::filesystem::path& folder) const;

 private:
  struct MENISCUS_INTERNAL State;
  std::unique_ptr<State> state_;
};

}  // namespace meniscus
