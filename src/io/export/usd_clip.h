// One frame of a USD stage, as a value clip. Everything is in metres from the compiled scene's zero.
#pragma once

#include <optional>
#include <string>

#include "io/export/geometry_files.h"
#include "sim/world_state.h"

namespace meniscus {

constexpr double usdFilmHeight = 0.24;  ///< In tenths of the stage's unit.

/// An attribute that changes, with the path of its prim under /World.
struct UsdAttribute {
  std::string prim;
  std::string type;
  std::string name;
  std::string value;
  bool isByVertex = false;
};

struct UsdFrame {
  SurfaceMesh liquid;
  std::optional<SurfaceMesh> sea;
  std::optional<Points> whitewater;
  std::optional<Points> particles;
  double speed = 1;  ///< Scales velocities; see `speedAt`.
};

/// Which ones there are depends on the scene and on the frame's parts, and not on what those hold.
std::vector<UsdAttribute> usdAttributesOf(const WorldState& world, const UsdFrame& frame);

/// With no frame, the manifest: the attributes without values.
std::string usdClipOf(const std::vector<UsdAttribute>& attributes, std::optional<int> frame);

}  // namespace meniscus
