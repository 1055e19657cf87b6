// A mesh whose vertices move. Its faces are repaired, and its BVH is built, once; the BVH is then refitted.
// Lengths are in cells, in the shape's frame.
//
// The liquid meets it through an SDF alone (deforming_sdf_kernels.h), so its thin parts are padded to
// `thinnestThickWall`.
#pragma once

#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_playback.h"
#include "geometry/mesh/shape_mesh.h"

namespace meniscus {

class DeformingMesh {
 public:
  DeformingMesh(const Shape& shape, double cell, ShapeRole role);

  MeshPlayback& playback() { return playback_; }
  const MeshPlayback& playback() const { return playback_; }
  /// In the pose that was repaired, with its faces in the BVH's order.
  const RepairedMesh& repaired() const { return repaired_; }

  /// Those of `repaired`.
  std::vector<vec3> verticesAt(double time) const;
  /// The mean over the `duration` after `time`.
  std::vector<vec3> velocitiesAt(double time, double duration) const;

  /// Of positions or of velocities.
  std::vector<Triangle> trianglesOf(const std::vector<vec3>& vertices) const;
  std::vector<BvhNode> nodesAround(std::span<const Triangle> triangles) const;
  /// Of the padded surface.
  std::vector<Surfel> surfelsOf(std::span<const Triangle> triangles) const;
  /// At each triangle's corners.
  const std::vector<vec3>& padding() const { return padding_; }

  /// Of the padded surface, from those of the triangles.
  Bounds padded(const Bounds& bounds) const { return growBounds(bounds, mostPadding_); }
  /// With at most `sdfNodes`.
  SdfGrid gridAround(const Bounds& bounds) const;
  uint sdfNodes() const { return sdfNodes_; }

 private:
  void findPadding(const Bvh& tree, float ofSheets);
  void sizeSdf(bool mayTakeAnyPose);

  MeshPlayback playback_;
  double scale_;
  RepairedMesh repaired_;
  glm::dvec3 shift_;
  std::vector<std::vector<uint>>
      rims_;  ///< Of the holes that were closed, each by a fan about a further vertex.
  std::vector<BvhNode> nodes_;
  std::vector<vec3> padding_;
  float mostPadding_ = 0;
  float spacing_ = 0.5f;
  uint sdfNodes_ = 0;
};

}  // namespace meniscus
