// The part of a ShapeSet that follows deforming meshes.
#include "geometry/mesh/deforming_sdf_kernels.h"
#include "geometry/mesh/shading_normals.h"
#include "geometry/shape_set.h"

namespace meniscus {

void ShapeSet::deform(uint index, double time) {
  if (entries_[index].deforming) setVertices(index, entries_[index].deforming->mesh.verticesAt(time));
}

void ShapeSet::deformTriangles(uint index, double time) {
  if (entries_[index].deforming) setTriangles(index, entries_[index].deforming->mesh.verticesAt(time));
}

void ShapeSet::setTriangles(uint index, std::vector<vec3> vertices) {
  Deforming& own = *entries_[index].deforming;
  if (vertices == own.vertices) return;
  own.vertices = std::move(vertices);
  own.isShaded = false;
  PlacedShape& placed = poses_[index];
  BakedMesh& baked = meshes_.bakes[placed.mesh];
  const std::vector<Triangle> triangles = own.mesh.trianglesOf(own.vertices);
  const std::vector<BvhNode> nodes = own.mesh.nodesAround(triangles);
  baked.bounds = own.mesh.padded(nodes.front().bounds);
  device_->upload(meshes_.triangles.from(baked.firstTriangle), triangles);
  device_->upload(meshes_.nodes.from(baked.firstNode), nodes);
  device_->upload(meshes_.storedBakes.from(placed.mesh), {baked});
  ++own.revision;
  uploadPose(index);
}

void ShapeSet::setVertices(uint index, std::vector<vec3> vertices) {
  setTriangles(index, std::move(vertices));
  Deforming& own = *entries_[index].deforming;
  if (own.bakedVertices == own.vertices) return;
  own.stride = 0;
  for (std::size_t i = 0; i < own.bakedVertices.size(); ++i)
    own.stride = max(own.stride, distance(own.bakedVertices[i], own.vertices[i]));
  own.bakedVertices = own.vertices;
  poses_[index].deformations = max(poses_[index].deformations + 1, 1u);
  uploadPose(index);
  if (own.hasSurfels) entries_[index].surfels = own.mesh.surfelsOf(own.mesh.trianglesOf(own.vertices));

  const Stage stage(*device_, "deform");
  BakedMesh& baked = meshes_.bakes[poses_[index].mesh];
  baked.grid = own.mesh.gridAround(baked.bounds);
  device_->upload(meshes_.storedBakes.from(poses_[index].mesh), {baked});
  const ivec3 nodes = baked.grid.nodes;
  device_->run(WindSdfRowsArgs{.shapes = view(), .mesh = baked}, nodes.y * nodes.z);
  for (int stride = coarsestSdfStride; stride > 0; stride /= 2) {
    const ivec3 rows = (nodes - 1) / stride + 1;
    device_->run(RefineSdfArgs{.shapes = view(), .mesh = baked, .padding = own.padding, .stride = stride},
                 rows.y * rows.z);
  }
}

void ShapeSet::setVertexVelocities(uint index, double time, double duration) const {
  if (const DeformingMesh* mesh = deforming(index))
    device_->upload(meshes_.velocities.from(meshes_.bakes[poses_[index].mesh].firstTriangle),
                    mesh->trianglesOf(mesh->velocitiesAt(time, duration)));
}

void ShapeSet::shade(uint index) const {
  if (!entries_[index].deforming || std::exchange(entries_[index].deforming->isShaded, true)) return;
  device_->upload(
      meshes_.shading.from(meshes_.bakes[poses_[index].mesh].firstTriangle),
      shadeFaces(entries_[index].deforming->mesh.repaired(), entries_[index].deforming->vertices));
}

}  // namespace meniscus
