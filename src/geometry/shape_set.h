#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/device.h"
#include "geometry/mesh/deforming_mesh.h"
#include "geometry/mesh/mesh_sdf.h"
#include "meniscus/scene.h"

namespace meniscus {

/// In the order of the scene, each where its first keyframe puts it.
std::vector<Shape> solidsAtTimeZero(const Scene& scene);

inline bool standAlike(const PlacedShape& a, const PlacedShape& b) {
  return a.position == b.position && a.worldFromShape == b.worldFromShape && a.deformations == b.deformations;
}

/// Shapes on a device, in cells, for shape_sdf.h and shape_rays.h to query. Meshes are baked in their own
/// frames, once for each mesh and scale.
class ShapeSet {
 public:
  /// `cell` is in metres. Throws InputError for a mesh with no surface.
  ShapeSet(Device& device, std::span<const Shape> shapes, double cell);

  /// A scene's solids as they stand at time 0.
  ShapeSet(Device& device, const Scene& scene);

  Shapes view() const;

  /// A plane's reach to farAway on every side.
  Bounds bounds(uint index) const { return poses_.at(index).bounds; }

  const std::vector<PlacedShape>& poses() const { return poses_; }
  /// In the shape's frame, from `PlacedShape::position`.
  Bounds localBounds(uint index) const;
  /// Whether the liquid meets it; see `isProp`.
  bool isCollider(uint index) const { return !areProps_.at(index); }

  /// Empty but for the solids whose load is wanted: those that are free or have a name.
  const std::vector<Surfel>& surfels(uint index) const { return surfels_.at(index); }

  /// Those of `PlacedShape::mesh`, and how many.
  std::pair<Triangles, uint> trianglesOf(uint mesh) const {
    const uint end = mesh + 1 < bakes_.size() ? bakes_[mesh + 1].firstTriangle : triangles_.size();
    return {triangles_.from(bakes_.at(mesh).firstTriangle), end - bakes_[mesh].firstTriangle};
  }

  /// Applies to the work given to the device after this. Views stay valid.
  void setPose(uint index, glm::dvec3 positionInCells, glm::dmat3 worldFromShape);
  /// Null for a rigid shape.
  DeformingMesh* deforming(uint index) const {
    return deforming_.at(index) ? &deforming_[index]->mesh : nullptr;
  }
  /// These four do nothing to a rigid shape. This one bakes its SDF again.
  void deform(uint index, double time);
  /// For rays alone, until the next `deform`.
  void deformTriangles(uint index, double time);
  /// To the mean over the `duration` after `time`.
  void setVertexVelocities(uint index, double time, double duration) const;
  /// Shading normals follow the vertices only when this is called.
  void shade(uint index) const;
  /// Changes whenever its triangles do.
  uint revisionOf(uint index) const { return deforming_.at(index) ? deforming_[index]->revision : 0; }
  /// The furthest that a vertex went when they last moved.
  float lastStride(uint index) const { return deforming_.at(index) ? deforming_[index]->stride : 0; }

  /// As setPose and deform, from another set of the same shapes.
  void copyPoses(const ShapeSet& other);
  /// Of its mesh (see RepairedMesh), or zero. `PlacedShape::position` is where that point is.
  glm::dvec3 anchor(uint index) const { return anchors_.at(index); }

 private:
  /// With a `scene`, the shapes are its solids.
  ShapeSet(Device& device, std::span<const Shape> shapes, double cell, const Scene* scene);
  struct Deforming {
    DeformingMesh mesh;
    Buffer<vec3> padding;
    bool hasSurfels = false;
    std::vector<vec3> vertices;       ///< That its triangles have.
    std::vector<vec3> bakedVertices;  ///< That its SDF has.
    bool isShaded = false;
    uint revision = 0;
    float stride = 0;
  };

  void setTriangles(uint index, std::vector<vec3> vertices);
  void setVertices(uint index, std::vector<vec3> vertices);
  void uploadPose(uint index);
  void uploadBoundsAround(uint index);

  Device* device_;
  std::vector<PlacedShape> poses_;
  std::vector<glm::dvec3> anchors_;
  std::vector<bool> areProps_;
  std::vector<std::unique_ptr<Deforming>> deforming_;
  std::vector<BakedMesh> bakes_;
  std::vector<std::vector<Surfel>> surfels_;

  Buffer<PlacedShape> placed_;
  Buffer<FourBounds> bounds_;
  Buffer<BakedMesh> meshes_;
  Buffer<float> distances_;
  Buffer<BvhNode> nodes_;
  Buffer<uint> parents_;
  Buffer<Triangle> triangles_;
  Buffer<TriangleShading> shading_;
  Buffer<Triangle> velocities_;
  Buffer<Triangle> restTriangles_;
  Buffer<uint> nearestTriangles_;
};

}  // namespace meniscus
