#pragma once

#include <optional>

#include "device/index_set.h"
#include "geometry/shape_data.h"
#include "grid/grid.h"
#include "surface/field.h"
#include "surface/mesh_vertex.h"

namespace meniscus {

struct VertexPlan;

/// Makes the closed mesh of a surface field, cut off at the walls and solids, on the field's device.
class Mesher {
 public:
  struct Input {
    Field field;
    Shapes solids;
    Bounds domain;
    Grid grid{};
    Floats velocity;  ///< On that grid's faces. Without it, vertices have none.
    float scale = 1;  ///< Lengths in cells are multiplied by this, and then `zero` is added to positions.
    vec3 zero{0};
  };

  explicit Mesher(Device& device);

  /// It waits for the device once, for the two counts.
  void build(const Input& input);

  uint vertexCount() const { return counts_.x; }
  uint triangleCount() const { return counts_.y; }
  const Buffer<MeshVertex>& vertices() const { return vertices_; }
  const Buffer<ivec3>& triangles() const { return triangles_; }

 private:
  Device* device_;
  Buffer<uint> cases_;
  Buffer<uint> wet_;
  Buffer<uint> neighbours_;
  std::optional<IndexSet> crossed_;
  Buffer<uint> masks_;
  Buffer<uint> firstVertices_;
  Buffer<uint> firstTriangles_;
  Buffer<uint> totals_;
  uvec2 counts_{0};
  Buffer<VertexPlan> plans_;
  Buffer<MeshVertex> vertices_;
  Buffer<ivec3> triangles_;
};

}  // namespace meniscus
