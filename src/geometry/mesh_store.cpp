#include "geometry/mesh_store.h"

#include <algorithm>

#include "geometry/mesh/bvh.h"
#include "geometry/mesh/mesh_sdf.h"
#include "geometry/mesh/mesh_shell.h"
#include "geometry/mesh/shading_normals.h"
#include "geometry/mesh/stored_sdf.h"
#include "geometry/mesh/thin_parts.h"

namespace meniscus {
namespace {

/// The arrays that all the meshes of a set share.
struct MeshArrays {
  BakedMesh add(const RepairedMesh& mesh, const MeshSdf& field) {
    const BakedMesh baked{field.bounds, field.grid, static_cast<uint>(distances.size()),
                          static_cast<uint>(nodes.size()), static_cast<uint>(triangles.size())};
    distances.insert(distances.end(), field.distances.begin(), field.distances.end());

    // The box test and the triangle test round differently, and a box must not hide a hit on its edge.
    const float margin = 1e-5f * length(max(abs(field.bounds.low), abs(field.bounds.high))) + 1e-4f;
    const Bvh tree(mesh.trianglesWhere([](const Face&) { return true; }));
    addNodes(tree.nodes, margin);
    triangles.insert(triangles.end(), tree.triangles.begin(), tree.triangles.end());
    const std::vector<TriangleShading> shadedFaces = shadeFaces(mesh, mesh.vertices);
    for (const uint face : tree.sourceIndices) shading.push_back(shadedFaces[face]);
    return baked;
  }

  /// Its SDF is left for `deform`.
  BakedMesh add(const DeformingMesh& mesh) {
    const BakedMesh baked{{}, {}, uint(distances.size()), uint(nodes.size()), uint(triangles.size())};
    const std::vector<Triangle> own = mesh.trianglesOf(mesh.repaired().vertices);
    distances.resize(distances.size() + mesh.sdfNodes());
    addNodes(mesh.nodesAround(own), 0);
    std::ranges::copy(mesh.trianglesOf(mesh.verticesAt(0)), std::back_inserter(triangles));
    std::ranges::copy(shadeFaces(mesh.repaired(), mesh.repaired().vertices), std::back_inserter(shading));
    return baked;
  }

  /// A copy of a rigid one.
  BakedMesh add(Device& device, const MeshStore& store, uint index) {
    const BakedMesh& source = store.bakes[index];
    const BakedMesh baked{source.bounds, source.grid, uint(distances.size()), uint(nodes.size()),
                          uint(triangles.size())};
    const auto copy = [&](auto& target, const auto& buffer, uint BakedMesh::*first) {
      const std::size_t end = index + 1 < store.bakes.size() ? store.bakes[index + 1].*first : buffer.size();
      std::ranges::copy(device.download(buffer.from(source.*first), end - source.*first),
                        std::back_inserter(target));
    };
    copy(distances, store.distances, &BakedMesh::firstDistance);
    copy(nodes, store.nodes, &BakedMesh::firstNode);
    copy(parents, store.parents, &BakedMesh::firstNode);
    copy(triangles, store.triangles, &BakedMesh::firstTriangle);
    copy(shading, store.shading, &BakedMesh::firstTriangle);
    return baked;
  }

  void addNodes(const std::vector<BvhNode>& tree, float margin) {
    const std::size_t root = nodes.size();
    parents.resize(root + tree.size());
    for (const BvhNode& node : tree) {
      if (node.count == 0) std::fill_n(&parents[root + node.first], 2, nodes.size() - root);
      nodes.push_back({growBounds(node.bounds, margin), node.first, node.count});
    }
  }

  std::vector<float> distances;
  std::vector<BvhNode> nodes;
  std::vector<uint> parents;
  std::vector<Triangle> triangles;
  std::vector<TriangleShading> shading;
};

MeshSdf sdfOf(const MeshRequest& request, const RepairedMesh& mesh, double cell) {
  const Shape& shape = *request.shape;
  if (!shape.distanceField || shape.kind != ShapeKind::mesh || request.role == ShapeRole::region)
    return bakeSdf(mesh, request.role);
  return sdfFrom(*shape.distanceField, fingerprintOf(shape, cell, mesh));
}

}  // namespace

RepairedMesh MeshRequest::repair(double cell) const {
  RepairedMesh mesh = meshOf(*shape, cell, role);
  // A ray that enters glass must leave it again, so a sheet of it is a thin pane.
  constexpr float paneThickness = 0.1f;
  if (isGlass && std::ranges::any_of(mesh.faces, &Face::inSheet)) thickenSheets(mesh, paneThickness);
  return mesh;
}

bool MeshStore::holdsAll(std::span<const MeshRequest> requests) const {
  return std::ranges::all_of(requests, [&](const MeshRequest& request) {
    const auto known = rigid.find(request.key());
    return known != rigid.end() && !known->second.watch.isGone();
  });
}

MeshStore MeshStore::make(Device& device, double cell, std::span<const DeformingMesh* const> deforming,
                          std::span<const MeshRequest> requests, const MeshStore& earlier, Repairs& repairs) {
  MeshStore store;
  MeshArrays arrays;
  for (const DeformingMesh* mesh : deforming) store.bakes.push_back(arrays.add(*mesh));
  store.velocities = device.allocate<Triangle>(arrays.triangles.size());
  store.restTriangles = device.store(arrays.triangles);
  store.nearestTriangles = device.allocate<uint>(arrays.distances.size());

  const auto keep = [&](const MeshRequest::Key& key) {
    Rigid& kept = store.rigid.emplace(key, earlier.rigid.at(key)).first->second;
    store.bakes.push_back(arrays.add(device, earlier, std::exchange(kept.index, store.bakes.size())));
  };
  for (const MeshRequest& request : requests) {
    if (store.rigid.contains(request.key())) continue;
    if (earlier.holdsAll({&request, 1})) {
      keep(request.key());
      continue;
    }
    const RepairedMesh& mesh = repairs[request.key()] = request.repair(cell);
    store.rigid.emplace(request.key(), Rigid{MeshWatch(*request.shape), uint(store.bakes.size()),
                                             request.role != ShapeRole::region && hasThinParts(mesh)});
    store.bakes.push_back(arrays.add(mesh, sdfOf(request, mesh, cell)));
  }
  for (int spare = 16; const auto& [key, unused] : earlier.rigid) {
    if (!unused.watch.isGone() && !store.rigid.contains(key) && spare-- > 0) keep(key);
  }

  store.storedBakes = device.store(store.bakes);
  store.distances = device.store(arrays.distances);
  store.nodes = device.store(arrays.nodes);
  store.parents = device.store(arrays.parents);
  store.triangles = device.store(arrays.triangles);
  store.shading = device.store(arrays.shading);
  return store;
}

}  // namespace meniscus
