// Marching cubes (Lorensen and Cline 1987) over the surface field's nodes.
//
// Whether a node is in the liquid depends on that node alone, and each face of a cube is cut by one rule
// that both its cubes follow. So the mesh is closed whatever the field holds. Beyond the walls lies one more
// layer of nodes, all dry, whose crossings are put on the wall: wetted faces are flat and corners sharp.
#include "io/export/surface_mesh.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "geometry/shape_sdf.h"

namespace meniscus {
namespace {

/// An edge of a cube that the surface crosses, by its corners.
struct Crossing {
  int wet = 0;
  int dry = 0;
  auto operator<=>(const Crossing&) const = default;
};

using Loop = std::vector<Crossing>;

/// Anticlockwise, from outside the cube.
std::array<int, 4> cornersOfFace(int face) {
  const int axis = face / 2;
  const int first = (face % 2) << axis;
  int across = 1 << (axis + 1) % 3;
  int along = 1 << (axis + 2) % 3;
  if (face % 2 == 0) std::swap(across, along);
  return {first, first | across, first | across | along, first | along};
}

/// Each run of dry corners around a face is cut off, so diagonal wet ones stay joined, and sheets whole.
std::vector<Loop> loopsOf(uint wetCorners) {
  const auto isWet = [&](int corner) { return (wetCorners >> corner & 1) != 0; };
  std::map<Crossing, Crossing> next;
  for (int face = 0; face < 6; ++face) {
    const std::array<int, 4> corners = cornersOfFace(face);
    for (int before = 0; before < 4; ++before) {
      if (!isWet(corners[before]) || isWet(corners[(before + 1) % 4])) continue;
      int last = before + 1;
      while (!isWet(corners[(last + 1) % 4])) ++last;
      next[{corners[(last + 1) % 4], corners[last % 4]}] = {corners[before], corners[(before + 1) % 4]};
    }
  }
  std::vector<Loop> loops;
  while (!next.empty()) {
    Loop& loop = loops.emplace_back();
    for (Crossing at = next.begin()->first; next.contains(at); at = next.extract(at).mapped())
      loop.push_back(at);
  }
  return loops;
}

const std::vector<Loop>& loopsFor(uint wetCorners) {
  static const auto table = [] {
    std::array<std::vector<Loop>, 256> loops;
    for (uint corners = 0; corners < loops.size(); ++corners) loops[corners] = loopsOf(corners);
    return loops;
  }();
  return table[wetCorners];
}

struct Vertex {
  vec3 position;
  vec3 normal;
};

struct EdgeHash {
  std::size_t operator()(glm::ivec4 edge) const {
    return ((std::size_t(edge.z) * 2'000'003 + edge.y) * 2'000'003 + edge.x) * 27 + edge.w;
  }
};

class Mesher {
 public:
  explicit Mesher(const HostLiquid& liquid)
      : liquid_(&liquid),
        firstNode_(liquid.domain().low * nodesPerCell),
        lastNode_(ceil(liquid.domain().high * nodesPerCell - 0.01f)) {
    // A block's nodes start one before its brick's, which takes in the layer beyond the low walls.
    std::vector<ivec3> blocks;
    for (uint brick = 0; brick < liquid.field().brickCount; ++brick) {
      for (int corner = 0; corner < 8 && !liquid.isAllAir(brick); ++corner)
        blocks.push_back(placeOfBrick(liquid.field(), brick) + cornerOfCube(corner));
    }
    putInOrder(blocks);
    for (const ivec3 block : blocks) marchBlock(block);
  }

  std::vector<Vertex> vertices;
  std::vector<std::array<uint, 3>> triangles;

 private:
  bool isInDomain(ivec3 node) const { return isInBox(lastNode_ + 1 - firstNode_, node - firstNode_); }
  vec3 pointOf(ivec3 node) const {
    return mix(vec3(node) / nodesPerCell, liquid_->domain().high, equal(node, lastNode_));
  }

  void marchBlock(ivec3 block) {
    const ivec3 first = block * brickSide - 1;
    const ivec3 side(brickNodeSide);
    std::array<bool, brickNodes> isWet{};
    for (uint i = 0; i < brickNodes; ++i) {
      const ivec3 node = first + cellOfBox(side, i);
      isWet[i] = isInDomain(node) && liquid_->holds(pointOf(node));
    }
    for (uint i = 0; i < brickCells; ++i) {
      const ivec3 cube = cellOfBox(ivec3(brickSide), i);
      uint wetCorners = 0;
      for (int corner = 0; corner < 8; ++corner)
        wetCorners |= uint(isWet[numberInBox(side, cube + cornerOfCube(corner))]) << corner;
      for (const Loop& loop : loopsFor(wetCorners)) addPolygon(first + cube, loop);
    }
  }

  void addPolygon(ivec3 cube, const Loop& loop) {
    std::vector<uint> corners(loop.size());
    std::ranges::transform(loop, corners.begin(), [&](Crossing edge) {
      return vertexOn(cube + cornerOfCube(edge.wet), cube + cornerOfCube(edge.dry));
    });
    // Where two walls meet, their crossings are one vertex.
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.size() > 1 && corners.front() == corners.back()) corners.pop_back();

    // A longer loop may cross one face twice, and a diagonal along that face could be the next cube's too.
    if (corners.size() > 5) {
      corners.push_back(corners.front());
      corners.insert(corners.begin(), addMeanOf({corners.begin() + 1, corners.end()}));
    }
    for (std::size_t i = 2; i < corners.size(); ++i)
      triangles.push_back({corners[0], corners[i - 1], corners[i]});
  }

  uint addMeanOf(const std::vector<uint>& corners) {
    glm::dvec3 position(0);
    vec3 normal(0);
    for (const uint corner : corners) {
      position += vertices[corner].position;
      normal += vertices[corner].normal;
    }
    vertices.push_back({position / double(corners.size()), directionOrUp(normal)});
    return vertices.size() - 1;
  }

  uint vertexOn(ivec3 wet, ivec3 dry) {
    const bool isOnWall = !isInDomain(dry);
    const uint direction = numberInBox(ivec3(3), isOnWall ? ivec3(1) : dry - wet + 1);
    const auto [entry, isNew] = numberOfEdge_.try_emplace(glm::ivec4(wet, direction), vertices.size());
    if (isNew) vertices.push_back(isOnWall ? vertexOnWall(wet) : vertexBetween(pointOf(wet), pointOf(dry)));
    return entry->second;
  }

  Vertex vertexOnWall(ivec3 node) const {
    return {pointOf(node), directionOrUp(vec3(equal(node, lastNode_)) - vec3(equal(node, firstNode_)))};
  }

  Vertex vertexBetween(vec3 wet, vec3 dry) const {
    constexpr float leastShare = 2e-3f;  // Keeps the vertices around a node apart.
    const Field& field = liquid_->field();
    const float inside = fieldAt(field, wet);
    const float outside = fieldAt(field, dry);
    float share = outside >= 0 ? inside / (inside - outside) : 1;
    const auto pointAt = [&](float along) { return wet + along * (dry - wet); };
    const bool isOnSolid = liquid_->isInSolid(pointAt(share));
    float free = 0;
    for (int halving = 0; isOnSolid && halving < 12; ++halving) {
      const float middle = (free + share) / 2;
      (liquid_->isInSolid(pointAt(middle)) ? share : free) = middle;
    }

    const vec3 point = pointAt(clamp(share, leastShare, 1 - leastShare));
    const Shapes& solids = liquid_->solids();
    const vec3 normal = isOnSolid ? -shapeNormal(solids, nearestShape(solids, point).index, point)
                                  : smoothGradient(field, point);
    // Within a thin sheet the smooth gradient vanishes.
    return {point, normalize(length(normal) > 1e-6f ? normal : dry - wet)};
  }

  const HostLiquid* liquid_;
  ivec3 firstNode_;
  ivec3 lastNode_;
  std::unordered_map<glm::ivec4, uint, EdgeHash> numberOfEdge_;
};

std::array<float, 3> toArray(vec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

void addTraits(const Traits& traits, bool hasColors, SurfaceMesh& mesh) {
  if (hasColors) mesh.colors.push_back(toArray(traits.color));
  mesh.vorticities.push_back(toArray(traits.vorticity));
  mesh.ages.push_back(traits.age);
  mesh.sources.push_back(traits.source);
}

SurfaceMesh surfaceMeshOf(const HostLiquid& liquid, float cell) {
  Mesher mesher(liquid);
  const std::size_t count = mesher.vertices.size();
  SurfaceMesh mesh{.triangles = std::move(mesher.triangles)};
  for (auto* vectors : {&mesh.positions, &mesh.normals, &mesh.velocities}) vectors->resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [position, normal] = mesher.vertices[i];
    mesh.positions[i] = toArray(cell * position);
    mesh.normals[i] = toArray(normal);
    mesh.velocities[i] = toArray(cell * liquid.velocityAt(position));
    addTraits(liquid.traitsAt(position), liquid.hasColors(), mesh);
  }
  return mesh;
}

}  // namespace meniscus
