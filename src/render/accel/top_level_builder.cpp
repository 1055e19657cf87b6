#include "render/accel/top_level_builder.h"

namespace meniscus {
namespace {

using Members = std::span<uint>;

struct Tree {
  Bounds boundsOf(Members members) const {
    Bounds all = emptyBounds();
    for (const uint member : members) all = mergeBounds(all, solids[member]);
    return all;
  }

  /// Across the axis along which their centres lie widest.
  std::array<Members, 2> halvesOf(Members members) const {
    const auto centre = [&](uint member) { return centreOf(solids[member]); };
    Bounds centres = emptyBounds();
    for (const uint member : members) centres = mergeBounds(centres, {centre(member), centre(member)});
    const vec3 sides = centres.high - centres.low;
    const int axis = sides.x == mostOf(sides) ? 0 : sides.y == mostOf(sides) ? 1 : 2;
    std::ranges::sort(members, {}, [&](uint member) { return std::pair(centre(member)[axis], member); });
    return {members.first(members.size() / 2), members.subspan(members.size() / 2)};
  }

  void setChild(uint node, int child, Members members) {
    // A point that no ray reaches stands for an empty child.
    const Bounds bounds = members.empty() ? Bounds{vec3(farAway), vec3(farAway)} : boundsOf(members);
    for (int axis = 0; axis < 3; ++axis) {
      nodes[node].low[axis][child] = bounds.low[axis];
      nodes[node].high[axis][child] = bounds.high[axis];
    }
  }

  void fill(uint node, Members members) {
    if (node >= firstLeaf) {
      std::ranges::sort(members);
      std::ranges::copy(members, leaves.begin() + 4 * (node - firstLeaf));
      for (uint child = 0; child < 4; ++child)
        setChild(node, int(child), child < members.size() ? members.subspan(child, 1) : Members());
      return;
    }
    int child = 0;
    for (const Members half : halvesOf(members)) {
      for (const Members quarter : halvesOf(half)) {
        setChild(node, child++, quarter);
        fill(4 * node + child, quarter);
      }
    }
  }

  std::span<const Bounds> solids;
  uint firstLeaf;
  std::vector<FourBounds> nodes;
  std::vector<uint> leaves;
};

}  // namespace

TopLevel TopLevelBuilder::build(std::vector<Bounds> solids) {
  const auto isSame = [](const Bounds& a, const Bounds& b) { return a.low == b.low && a.high == b.high; };
  if (nodes_.size() > 0 && std::ranges::equal(solids, builtFrom_, isSame)) return built_;
  builtFrom_ = std::move(solids);
  std::vector<uint> members;
  for (uint solid = 0; solid < builtFrom_.size(); ++solid) {
    if (builtFrom_[solid].low.x <= builtFrom_[solid].high.x) members.push_back(solid);
  }

  std::size_t leaves = 1;
  while (4 * leaves < members.size()) leaves *= 4;
  const uint firstLeaf = leaves / 3;
  Tree tree{builtFrom_, firstLeaf, std::vector<FourBounds>(firstLeaf + leaves),
            std::vector<uint>(4 * leaves)};

  tree.fill(0, members);
  device_->replace(nodes_, tree.nodes);
  device_->replace(solids_, tree.leaves);
  return built_ = {.nodes = nodes_, .solids = solids_, .firstLeaf = firstLeaf};
}

}  // namespace meniscus
