// Marching cubes (Lorensen and Cline 1987) over the surface field's nodes.
//
// Whether a node is in the liquid depends on that node alone, and each face of a cube is cut by one rule that
// both its cubes follow. So the mesh is closed whatever the field holds. Beyond the walls lies one more layer
// of nodes, all dry, whose crossings are put on the wall: wetted faces are flat and corners sharp.
//
// A node owns the cube above it, the three edges that leave it upward, and its vertex on a wall. Rows of
// eight nodes count their vertices and triangles, a scan gives each row its place, and a second pass writes
// them.
#ifndef MENISCUS_SURFACE_MESH_KERNELS_H
#define MENISCUS_SURFACE_MESH_KERNELS_H

#include "geometry/shape_sdf.h"
#include "grid/grid.h"
#include "surface/field.h"

BEGIN_KERNELS

struct MeshNodes {
  Field field;
  Shapes solids;
  Uints wet;         ///< A bit for each of a brick's own 8³ nodes, x fastest.
  Uints neighbours;  ///< For each brick, the eight that its cubes reach, numbered as by cornerOfCube.
  Bounds domain;
  ivec3 first;  ///< The nodes on the walls. The last may lie beyond its wall, and is then taken to be on it.
  ivec3 last;
};

inline vec3 pointOfNode(IN(MeshNodes) nodes, ivec3 node) {
  return mix(vec3(node) / nodesPerCell, nodes.domain.high, equal(node, nodes.last));
}

inline bool isInSolid(IN(Shapes) solids, vec3 point) {
  const float skin = 1e-3f;  // A side that lies exactly on nodes covers them all, whatever the rounding.
  NearestShape nearest = {skin, 0u};
  for (uint index = 0u; index < solids.count; ++index) tryShape(solids, index, point, nearest);
  return nearest.distance < skin;
}

/// A bit for each x from `low` to `high`, of nine.
inline uint bitsBetween(int low, int high) {
  return ((1u << uint(clamp(high + 1, 0, 9))) - 1u) & ~((1u << uint(clamp(low, 0, 9))) - 1u);
}

/// Of the nine nodes from `node` along x, those in the domain.
inline uint nodesInDomain(IN(MeshNodes) nodes, ivec3 node) {
  bool isRowIn =
      node.y >= nodes.first.y && node.y <= nodes.last.y && node.z >= nodes.first.z && node.z <= nodes.last.z;
  return isRowIn ? bitsBetween(nodes.first.x - node.x, nodes.last.x - node.x) : 0u;
}

/// Likewise, those on a plane of the nodes `at`.
inline uint nodesOnPlanes(ivec3 at, ivec3 node) {
  return node.y == at.y || node.z == at.z ? 511u : bitsBetween(at.x - node.x, at.x - node.x);
}

/// Of a row's eight nodes, those within the surface.
inline uint nodesUnderSurface(IN(MeshNodes) nodes, uint brick, ivec3 node) {
  uint inDomain = nodesInDomain(nodes, node) & 255u;
  uint onLast = nodesOnPlanes(nodes.last, node) & inDomain;
  uint wet = 0u;
  if (inDomain != onLast) {
    uint slot = nodes.field.slots.at[brick];
    if (slot == nodes.field.slots.at[brick + 1u]) {
      wet = nodes.field.isFull.at[brick] != 0u ? 255u : 0u;
    } else {
      uint row = slot * brickNodes + numberInBox(ivec3(brickNodeSide), node & 7);
      for (uint x = 0u; x < 8u; ++x) wet |= uint(nodes.field.nodes.at[row + x] < 0.0f) << x;
    }
  }
  wet &= inDomain & ~onLast;
  for (; onLast != 0u; onLast &= onLast - 1u) {
    int x = findLSB(onLast);
    wet |= uint(fieldAt(nodes.field, pointOfNode(nodes, node + ivec3(x, 0, 0))) < 0.0f) << uint(x);
  }
  return wet;
}

struct MarkWetNodesArgs {
  MeshNodes nodes;
};

/// An item is a layer of a brick along z.
inline void markWetNodes(IN(MarkWetNodesArgs) args, uint item) {
  IN(MeshNodes) nodes = args.nodes;
  uint brick = item / 8u;
  ivec3 place = placeOfBrick(nodes.field, brick);
  ivec3 start = place * brickSide + ivec3(0, 0, int(item % 8u));
  uvec2 wet = uvec2(0u);
  for (int y = 0; y < 8 && brick >= 8u; ++y)
    wet[y / 4] |= nodesUnderSurface(nodes, brick, start + ivec3(0, y, 0)) << uint(8 * (y % 4));

  // A node is dry if one of its cubes belongs to a brick that is not stored.
  for (int corner = 1; corner < (item % 8u == 0u ? 8 : 4) && wet != uvec2(0u); ++corner) {
    if (brickAt(nodes.field, place - cornerOfCube(corner)) >= 8u) continue;
    uint alongX = (corner & 1) != 0 ? 0x01010101u : ~0u;
    wet &= ~((corner & 2) != 0 ? uvec2(alongX & 255u, 0u) : uvec2(alongX));
  }
  const float reach = 3.2f;  // Half the layer's diagonal, and the error of a mesh's SDF.
  if (wet != uvec2(0u) &&
      nearestShape(nodes.solids, (vec3(start) + vec3(3.5f, 3.5f, 0.0f)) / nodesPerCell).distance < reach) {
    for (int node = 0; node < 64; ++node) {
      uint bit = 1u << uint(node % 32);
      if ((wet[node / 32] & bit) != 0u &&
          isInSolid(nodes.solids, pointOfNode(nodes, start + ivec3(node % 8, node / 8, 0))))
        wet[node / 32] ^= bit;
    }
  }
  nodes.wet.at[2u * item] = wet.x;
  nodes.wet.at[2u * item + 1u] = wet.y;
}
KERNEL(markWetNodes, MarkWetNodesArgs, 150)

struct MarkMeshedBricksArgs {
  MeshNodes nodes;
  Uints marks;
};

inline void markMeshedBricks(IN(MarkMeshedBricksArgs) args, uint brick) {
  IN(MeshNodes) nodes = args.nodes;
  ivec3 place = placeOfBrick(nodes.field, brick);
  uint anyWet = 0u;
  uint anyDry = any(equal(place * brickSide, nodes.first)) ? 1u : 0u;  // It then owns vertices on a wall.
  for (int corner = 0; corner < 8; ++corner) {
    uint other = brickAt(nodes.field, place + cornerOfCube(corner));
    nodes.neighbours.at[8u * brick + uint(corner)] = other;
    uint reached = ((corner & 1) != 0 ? 0x01010101u : ~0u) & ((corner & 2) != 0 ? 255u : ~0u);
    for (uint word = 0u; word < ((corner & 4) != 0 ? 2u : maskWords); word += (corner & 2) != 0 ? 2u : 1u) {
      anyWet |= nodes.wet.at[maskWords * other + word] & reached;
      anyDry |= ~nodes.wet.at[maskWords * other + word] & reached;
    }
  }
  args.marks.at[brick] = uint(brick >= 8u && anyWet != 0u && anyDry != 0u);
}
KERNEL(markMeshedBricks, MarkMeshedBricksArgs, 100)

/// For each set of wet corners, the loops of the edges that the surface crosses. An entry is a wet corner, a
/// dry one times 8, and the flags below; a zero ends them.
const uint entriesPerCase = 13u;
const uint endsLoop = 64u;

/// What a vertex is to be: on an edge along an axis, or these. Add `upperIsWet` for the first kind.
const uint onWall = 3u;
const uint upperIsWet = 4u;
const uint amidLoop = 8u;

struct VertexPlan {
  uint kind;   ///< First, or glslc's optimiser would confuse a buffer of these with one of TileEntry.
  ivec3 node;  ///< Amid a loop, its first triangle and how many it has.
};
BUFFER(VertexPlans, VertexPlan)

/// The rows of the bricks that the surface crosses.
struct MeshRows {
  MeshNodes nodes;
  Uints cases;
  Uints bricks;  ///< These two are of an IndexSet.
  Uints slots;
  Uints masks;     ///< Of a row's vertices: a byte for each kind up to `onWall`.
  Uints vertices;  ///< These two hold counts, and after the scan the first places.
  Uints triangles;
};

struct NodeRow {
  uint brick;
  ivec3 place;  ///< In the brick.
  ivec3 node;
  uvec4 wet;  ///< Nine bits for it, and for the rows above it along y, z and both.
  uvec4 inDomain;
};

inline NodeRow nodeRowOf(IN(MeshRows) rows, uint item) {
  NodeRow row;
  row.brick = rows.bricks.at[item / 64u];
  row.place = ivec3(0, int(item % 8u), int(item / 8u % 8u));
  row.node = placeOfBrick(rows.nodes.field, row.brick) * brickSide + row.place;
  UNROLL for (int side = 0; side < 4; ++side) {
    ivec3 place = row.place + cornerOfCube(2 * side);
    uint link = 8u * row.brick + numberInBox(ivec3(2), place >> 3);
    uint number = uint((place.y & 7) + 8 * (place.z & 7));
    uint own =
        rows.nodes.wet.at[maskWords * rows.nodes.neighbours.at[link] + number / 4u] >> 8u * (number % 4u);
    uint next = rows.nodes.wet.at[maskWords * rows.nodes.neighbours.at[link + 1u] + number / 4u] >>
                8u * (number % 4u);
    row.wet[side] = (own & 255u) | (next & 1u) << 8u;
    row.inDomain[side] = nodesInDomain(rows.nodes, row.node + cornerOfCube(2 * side));
  }
  return row;
}

/// A bit for each corner of the row's cube `x`.
inline uint cornersOfCube(uvec4 rows, int x) {
  uvec4 pairs = rows >> uint(x) & 3u;
  return pairs.x | pairs.y << 2u | pairs.z << 4u | pairs.w << 6u;
}

inline uint crossedCubes(uvec4 wet) {
  uint anyWet = wet.x | wet.y | wet.z | wet.w;
  uint allWet = wet.x & wet.y & wet.z & wet.w;
  return (anyWet | anyWet >> 1u) & ~(allWet & allWet >> 1u) & 255u;
}

struct Polygon {
  uint vertices[12];  ///< Each is the corner that owns it, times 4, plus its kind.
  uint size;
  uint nextEntry;
};

inline Polygon polygonFrom(Uints cases, uint entry, uint cornersInDomain) {
  Polygon polygon;
  polygon.size = 0u;
  for (uint edge = 0u; (edge & endsLoop) == 0u; ++entry) {
    edge = cases.at[entry];
    uint wet = edge & 7u;
    uint dry = edge >> 3u & 7u;
    uint vertex =
        (cornersInDomain >> dry & 1u) == 0u ? 4u * wet + onWall : 4u * (wet & dry) + ((wet ^ dry) >> 1u);
    // Where two walls meet, their crossings are one vertex.
    if (polygon.size == 0u || polygon.vertices[polygon.size - 1u] != vertex)
      polygon.vertices[polygon.size++] = vertex;
  }
  if (polygon.size > 1u && polygon.vertices[0] == polygon.vertices[polygon.size - 1u]) --polygon.size;
  polygon.nextEntry = entry;
  return polygon;
}

/// A longer loop may cross one face twice, and a diagonal along that face could be the next cube's too. So it
/// is a fan about a vertex of its own.
const uint longestPlainLoop = 5u;

struct CountMeshRowsArgs {
  MeshRows rows;
};

inline void countMeshRows(IN(CountMeshRowsArgs) args, uint item) {
  IN(MeshRows) rows = args.rows;
  NodeRow row = nodeRowOf(rows, item);
  uvec4 owned = uvec4((row.wet.x ^ row.wet.x >> 1u) & row.inDomain.x >> 1u,
                      (row.wet.x ^ row.wet.y) & row.inDomain.y, (row.wet.x ^ row.wet.z) & row.inDomain.z,
                      row.wet.x & (nodesOnPlanes(rows.nodes.first, row.node) |
                                   nodesOnPlanes(rows.nodes.last, row.node))) &
                (row.inDomain.x & 255u);
  uint mask = owned.x | owned.y << 8u | owned.z << 16u | owned.w << 24u;
  uint vertices = uint(bitCount(mask));
  uint triangles = 0u;
  for (uint cubes = crossedCubes(row.wet); cubes != 0u; cubes &= cubes - 1u) {
    int x = findLSB(cubes);
    for (uint entry = entriesPerCase * cornersOfCube(row.wet, x); rows.cases.at[entry] != 0u;) {
      Polygon polygon = polygonFrom(rows.cases, entry, cornersOfCube(row.inDomain, x));
      vertices += uint(polygon.size > longestPlainLoop);
      triangles += polygon.size > longestPlainLoop ? polygon.size : max(polygon.size, 2u) - 2u;
      entry = polygon.nextEntry;
    }
  }
  rows.masks.at[item] = mask;
  rows.vertices.at[item] = vertices;
  rows.triangles.at[item] = triangles;
}
KERNEL(countMeshRows, CountMeshRowsArgs, 40)

struct TotalMeshArgs {
  MeshRows rows;
  Uints brickCount;
  Uints totals;
};

inline void totalMesh(IN(TotalMeshArgs) args, uint UNUSED(item)) {
  args.totals.at[0] = args.rows.vertices.at[64u * args.brickCount.at[0]];
  args.totals.at[1] = args.rows.triangles.at[64u * args.brickCount.at[0]];
}
KERNEL(totalMesh, TotalMeshArgs, 1)

inline uint indexOfVertex(IN(MeshRows) rows, IN(NodeRow) row, int x, uint vertex) {
  ivec3 place = row.place + cornerOfCube(int(vertex / 4u)) + ivec3(x, 0, 0);
  uint brick = rows.nodes.neighbours.at[8u * row.brick + numberInBox(ivec3(2), place >> 3)];
  uint owner = 64u * rows.slots.at[brick] + uint((place.y & 7) + 8 * (place.z & 7));
  uint bit = 8u * (vertex % 4u) + uint(place.x & 7);
  return rows.vertices.at[owner] + uint(bitCount(rows.masks.at[owner] & ((1u << bit) - 1u)));
}

struct ConnectMeshRowsArgs {
  MeshRows rows;
  VertexPlans plans;
  Ivec3s triangles;
};

inline void connectMeshRows(IN(ConnectMeshRowsArgs) args, uint item) {
  IN(MeshRows) rows = args.rows;
  uint vertex = rows.vertices.at[item];
  uint triangle = rows.triangles.at[item];
  if (vertex == rows.vertices.at[item + 1u] && triangle == rows.triangles.at[item + 1u]) return;
  NodeRow row = nodeRowOf(rows, item);
  for (uint rest = rows.masks.at[item]; rest != 0u; rest &= rest - 1u) {
    uint bit = uint(findLSB(rest));
    VertexPlan plan = {bit / 8u + ((row.wet.x >> bit % 8u & 1u) != 0u ? 0u : upperIsWet),
                       row.node + ivec3(int(bit % 8u), 0, 0)};
    args.plans.at[vertex++] = plan;
  }
  for (uint cubes = crossedCubes(row.wet); cubes != 0u; cubes &= cubes - 1u) {
    int x = findLSB(cubes);
    for (uint entry = entriesPerCase * cornersOfCube(row.wet, x); rows.cases.at[entry] != 0u;) {
      Polygon polygon = polygonFrom(rows.cases, entry, cornersOfCube(row.inDomain, x));
      entry = polygon.nextEntry;
      for (uint i = 0u; i < polygon.size; ++i)
        polygon.vertices[i] = indexOfVertex(rows, row, x, polygon.vertices[i]);
      if (polygon.size <= longestPlainLoop) {
        for (uint i = 2u; i < polygon.size; ++i)
          args.triangles.at[triangle++] =
              ivec3(polygon.vertices[0], polygon.vertices[i - 1u], polygon.vertices[i]);
        continue;
      }
      VertexPlan plan = {amidLoop, ivec3(triangle, polygon.size, 0)};
      for (uint i = 0u; i < polygon.size; ++i)
        args.triangles.at[triangle++] =
            ivec3(vertex, polygon.vertices[i], polygon.vertices[(i + 1u) % polygon.size]);
      args.plans.at[vertex++] = plan;
    }
  }
}
KERNEL(connectMeshRows, ConnectMeshRowsArgs, 60)

END_KERNELS

#endif
