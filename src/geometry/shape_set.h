#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/device.h"
#include "geometry/mesh/deforming_mesh.h"
#include "geometry/mesh/mesh_sdf.h"
#include "geometry/mesh_store.h"
#include "geometry/origins.h"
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

  /// Other shapes in place of these; meshes that it has are not baked again. Earlier views are no longer
  /// valid. If it throws, nothing has changed.
  void assign(std::span<const Shape> shapes);
  /// The same for solids, whose meshes are deformed for `time`. Returns the origins of those that keep their
  /// shapes.
  Origins assign(const Scene& scene, const Origins& origins, double time);

  Shapes view() const;

  /// A plane's reach to farAway on every side.
  Bounds bounds(uint index) const { return poses_.at(index).bounds; }

  const std::vector<PlacedShape>& poses() const { return poses_; }
  /// In the shape's frame, from `PlacedShape::position`.
  Bounds localBounds(uint index) const;
  /// Whether the liquid meets it; see `isProp`.
  bool isCollider(uint index) const { return !entries_.at(index).form.isProp; }

  /// Empty but for the solids whose load is wanted: those that are free or have a name.
  const std::vector<Surfel>& surfels(uint index) const { return entries_.at(index).surfels; }

  /// Those of `PlacedShape::mesh`, and how many.
  std::pair<Triangles, uint> trianglesOf(uint mesh) const {
    const uint end =
        mesh + 1 < meshes_.bakes.size() ? meshes_.bakes[mesh + 1].firstTriangle : meshes_.triangles.size();
    return {meshes_.triangles.from(meshes_.bakes.at(mesh).firstTriangle),
            end - meshes_.bakes[mesh].firstTriangle};
  }

  /// Applies to the work given to the device after this. Views stay valid.
  void setPose(uint index, glm::dvec3 positionInCells, glm::dmat3 worldFromShape);
  /// Null for a rigid shape.
  DeformingMesh* deforming(uint index) const {
    return entries_.at(index).deforming ? &entries_[index].deforming->mesh : nullptr;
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
  uint revisionOf(uint index) const {
    return entries_.at(index).deforming ? entries_[index].deforming->revision : 0;
  }
  /// The furthest that a vertex went when they last moved.
  float lastStride(uint index) const {
    return entries_.at(index).deforming ? entries_[index].deforming->stride : 0;
  }

  /// As setPose and deform, from another set of the same shapes.
  void copyPoses(const ShapeSet& other);
  /// Of its mesh (see RepairedMesh), or zero. `PlacedShape::position` is where that point is.
  glm::dvec3 anchor(uint index) const { return entries_.at(index).anchor; }

 private:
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

  /// All of a shape but its pose.
  struct Form {
    bool operator==(const Form&) const = default;
    bool hasShapeOf(const Form& other) const {
      return mesh == other.mesh && playback == other.playback && isProp == other.isProp;
    }
    MeshRequest requestFor(const Shape& shape) const {
      return {&shape, std::get<ShapeRole>(mesh), std::get<bool>(mesh)};
    }

    MeshRequest::Key mesh;
    std::optional<std::pair<double, std::optional<bool>>> playback;  ///< Of one that deforms.
    bool isProp = false;
    bool moves = false;
    bool hasSurfels = false;
  };

  struct Entry {
    Form form;
    glm::dvec3 anchor{0};
    std::shared_ptr<Deforming> deforming;
    std::vector<Surfel> surfels;
  };

  static Form formOf(const Shape& shape, const Solid* solid);
  /// With a `scene`, the shapes are its solids.
  Origins assign(std::span<const Shape> shapes, const Scene* scene, Origins origins, double time);
  /// Takes from `origins` those whose shapes have changed.
  std::vector<Entry> describe(std::span<const Shape> shapes, const Scene* scene, Origins& origins) const;
  void storeMeshes(std::span<const Shape> shapes, const std::vector<Entry>& entries,
                   MeshStore::Repairs& repairs);
  std::vector<Surfel> makeSurfels(uint index, const Shape& shape, const Bounds& domain,
                                  MeshStore::Repairs& repairs);
  void setTriangles(uint index, std::vector<vec3> vertices);
  void setVertices(uint index, std::vector<vec3> vertices);
  void uploadPose(uint index);
  void uploadBoundsAround(uint index);

  Device* device_;
  std::vector<PlacedShape> poses_;
  double cell_;
  std::vector<Entry> entries_;
  Buffer<PlacedShape> placed_;
  Buffer<FourBounds> bounds_;
  MeshStore meshes_;
};

}  // namespace meniscus
