// How things look, and what lights them. Members have the names of their keys in docs/scenes.md.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/vectors.h"

namespace meniscus {

/// Linear sRGB, row by row from the top.
struct Texture {
  int width = 0;
  int height = 0;
  std::vector<std::array<float, 3>> texels;
};

/// Reads a PNG, JPEG, Radiance HDR or OpenEXR file. Throws InputError.
MENISCUS_API std::shared_ptr<const Texture> loadTexture(const std::filesystem::path& file);

enum class Material { diffuse, glass, metal, emissive };

/// Patterns are cast along the axes of their solid's frame, so a mesh needs no texture coordinates.
struct Paint {
  std::optional<double> roughness;  ///< 0 is polished and 1 is matte. Without it metal is 0, and the rest 1.
  std::optional<double> grid;       ///< The side of a tile.
  std::optional<Color> gridColor;
  std::shared_ptr<const Texture> texture;  ///< Multiplies the colour.
  double textureSize = 1;                  ///< The width of one repeat.
  bool fromMesh = false;  ///< The key `mesh_materials`: a mesh that has materials shows those instead.
};

/// Crown glass is N-BK7, and flint N-SF11. Air makes a bubble.
enum class GlassKind { crown, flint, ice, air };

struct Glass {
  GlassKind kind = GlassKind::crown;
  std::optional<double> index;  ///< At all wavelengths, in place of the kind's.
  Color absorption;             ///< 1/m.
};

/// The ground at y = 0, out to the horizon. With no colour, grid or texture it is the default blue tiles.
struct Floor {
  std::optional<Color> color;
  Paint paint;
  std::optional<bool>
      outline;  ///< Faint lines along the domain's edges; without it, on the default floor only.
};

enum class LightKind { sun, sky, environment, area, spot, point, laser };

/// What is left out stays as in the keyframe before, or as in the light.
struct LightKeyframe {
  double time = 0;
  std::optional<Vec3> position;
  std::optional<Vec3> direction;
  std::optional<Color> color;
  std::optional<double> intensity;
};

struct Light {
  LightKind kind = LightKind::sun;
  std::optional<Vec3> direction;  ///< The way its light travels.
  Color color{1, 1, 1};           ///< Tints the light.
  /// Sun and sky: relative to the default daylight. Environment and area: radiance, where sunlit white is
  /// about 1. Spot and point: the irradiance at 1 m, where the sun gives about 3. Laser: that unit times m².
  double intensity = 1;
  Vec3 position;
  double width = 1;                         ///< Of an area light.
  std::optional<double> length;             ///< Without it, as the width.
  std::optional<double> radius;             ///< Of a spot, a point or a laser.
  std::optional<double> angle;              ///< Across the sun, or a spot's cone.
  std::optional<double> wavelength;         ///< Of a laser, nm; without it the beam is white.
  double haze = 0.05;                       ///< What every medium scatters of a laser's beam, 1/m.
  std::shared_ptr<const Texture> panorama;  ///< An environment's `file`; without it the light is even.
  double rotation = 0;                      ///< Of the panorama, about Y.
  std::vector<LightKeyframe> keyframes;
};

}  // namespace meniscus
