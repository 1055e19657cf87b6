#include "surface/mesher.h"

#include <array>
#include <map>

#include "surface/vertex_kernels.h"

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

const std::vector<uint>& caseTable() {
  static const std::vector<uint> table = [] {
    std::vector<uint> entries;
    for (uint corners = 0; corners < 256; ++corners) {
      for (const Loop& loop : loopsOf(corners)) {
        for (const auto [wet, dry] : loop) entries.push_back(wet + 8 * dry);
        entries.back() |= endsLoop;
      }
      entries.resize(entriesPerCase * (corners + 1));
    }
    return entries;
  }();
  return table;
}

}  // namespace

Mesher::Mesher(Device& device)
    : device_(&device), cases_(device.store(caseTable())), totals_(device.allocate<uint>(2)) {}

void Mesher::build(const Input& input) {
  const Stage stage(*device_, "mesh");
  const std::size_t bricks = input.field.brickCount;
  if (!crossed_ || crossed_->capacity() < bricks) crossed_.emplace(*device_, bricks + bricks / 4);
  const std::size_t room = crossed_->capacity();
  device_->reserve(wet_, room * maskWords);
  device_->reserve(neighbours_, room * 8);
  for (Buffer<uint>* byRow : {&masks_, &firstVertices_, &firstTriangles_})
    device_->reserve(*byRow, room * 64 + 1);

  const MeshNodes nodes{.field = input.field,
                        .solids = input.solids,
                        .wet = wet_,
                        .neighbours = neighbours_,
                        .domain = input.domain,
                        .first = input.domain.low * nodesPerCell,
                        .last = ceil(input.domain.high * nodesPerCell - 0.01f)};
  device_->run(MarkWetNodesArgs{.nodes = nodes}, bricks * 8);
  crossed_->clearMarks();
  device_->run(MarkMeshedBricksArgs{.nodes = nodes, .marks = crossed_->marks()}, bricks);
  crossed_->compact();

  const MeshRows rows{.nodes = nodes,
                      .cases = cases_,
                      .bricks = crossed_->members(),
                      .slots = crossed_->slots(),
                      .masks = masks_,
                      .vertices = firstVertices_,
                      .triangles = firstTriangles_};
  const Count rowCount = crossed_->count(64);
  device_->run(CountMeshRowsArgs{.rows = rows}, rowCount);
  device_->scan(firstVertices_, firstVertices_, rowCount);
  device_->scan(firstTriangles_, firstTriangles_, rowCount);
  device_->run(TotalMeshArgs{.rows = rows, .brickCount = rowCount.counter, .totals = totals_}, 1);
  const std::vector<uint> totals = device_->download(totals_);
  counts_ = {totals[0], totals[1]};

  device_->reserve(plans_, vertexCount());
  device_->reserve(vertices_, vertexCount());
  device_->reserve(triangles_, triangleCount());
  const Vec3s vectors{reinterpret_cast<vec3*>(vertices_.from(0).at)};
  device_->run(ConnectMeshRowsArgs{.rows = rows, .plans = plans_, .triangles = triangles_}, rowCount);
  device_->run(PlaceVerticesArgs{.nodes = nodes,
                                 .grid = input.grid,
                                 .velocity = input.velocity,
                                 .plans = plans_,
                                 .vertices = vectors,
                                 .zero = input.zero,
                                 .scale = input.scale,
                                 .hasVelocity = input.velocity.at != nullptr},
               vertexCount());
  device_->run(CentreLoopsArgs{.plans = plans_, .triangles = triangles_, .vertices = vectors}, vertexCount());
}

}  // namespace meniscus
