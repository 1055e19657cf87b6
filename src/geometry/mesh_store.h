// The SDFs, BVHs and triangles of a ShapeSet's meshes, on a device. Deforming ones come first in every array.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "device/device.h"
#include "geometry/mesh/deforming_mesh.h"
#include "geometry/mesh/shape_memo.h"
#include "geometry/shape_data.h"

namespace meniscus {

/// A rigid mesh, as it is to be baked.
struct MeshRequest {
  using Key = std::tuple<MeshKey, ShapeRole, bool>;
  Key key() const { return {meshKeyOf(*shape), role, isGlass}; }
  RepairedMesh repair(double cell) const;

  const Shape* shape;
  ShapeRole role;
  bool isGlass;
};

class MeshStore {
 public:
  struct Rigid {
    MeshWatch watch;
    uint index;  ///< In `bakes`.
    bool isThin;
    std::optional<std::vector<Surfel>> allSurfels;  ///< Once some moving solid has needed them.
  };

  /// By the key of each that is repaired, for the caller to use again.
  using Repairs = std::map<MeshRequest::Key, RepairedMesh>;

  bool holdsAll(std::span<const MeshRequest> requests) const;
  /// With the rigid meshes of `earlier` that are asked for, and a few more that may be again. The deforming
  /// ones' SDFs are left for the caller.
  static MeshStore make(Device& device, double cell, std::span<const DeformingMesh* const> deforming,
                        std::span<const MeshRequest> requests, const MeshStore& earlier, Repairs& repairs);

  std::map<MeshRequest::Key, Rigid> rigid;
  std::vector<BakedMesh> bakes;
  Buffer<BakedMesh> storedBakes;
  Buffer<float> distances;
  Buffer<BvhNode> nodes;
  Buffer<uint> parents;
  Buffer<Triangle> triangles;
  Buffer<TriangleShading> shading;
  Buffer<Triangle> velocities;
  Buffer<Triangle> restTriangles;
  Buffer<uint> nearestTriangles;
};

}  // namespace meniscus
