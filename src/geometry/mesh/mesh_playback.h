#pragma once

#include <optional>
#include <vector>

#include "kernel/dialect.h"
#include "meniscus/scene.h"

namespace meniscus {

/// A steady motion that a program has asked for, in the mesh's own units.
struct VertexMove {
  double start = 0;
  double end = 0;
  std::vector<vec3> from;
  std::vector<vec3> to;
};

/// A deforming mesh's vertices at any time, in its own units. Poses are joined by cubics, so that velocities
/// have no steps; and a vertex that stops does not overshoot.
class MeshPlayback {
 public:
  explicit MeshPlayback(const Shape& shape);

  std::vector<vec3> at(double time) const;

  /// Takes the place of the animation.
  void setMove(std::optional<VertexMove> move) { move_ = std::move(move); }
  const std::optional<VertexMove>& move() const { return move_; }

  bool loops() const { return period_ > 0; }
  int poseCount() const { return 1 + int(mesh_->laterPoses.size()); }
  /// Before the first and after the last, a loop goes round and anything else holds.
  const Vertices& pose(std::int64_t number) const;
  const Mesh& mesh() const { return *mesh_; }

 private:
  std::shared_ptr<const Mesh> mesh_;
  double posesPerSecond_;
  int period_ = 0;  ///< In poses; 0 unless it loops.
  std::optional<VertexMove> move_;
};

inline vec3 toVector(const std::array<float, 3>& vertex) { return {vertex[0], vertex[1], vertex[2]}; }

}  // namespace meniscus
