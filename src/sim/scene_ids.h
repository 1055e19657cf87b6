#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "geometry/origins.h"
#include "meniscus/live.h"

namespace meniscus {

/// Never 0, and never the same twice in a process, so that no world takes another's id for its own.
std::uint32_t nextGeneration();

/// The list of a scene that holds such items.
template <class Item, class AnyScene>
auto& itemsOf(AnyScene& scene) {
  using List = std::conditional_t<std::is_const_v<AnyScene>, const std::vector<Item>, std::vector<Item>>;
  return std::get<List&>(std::tie(scene.solids, scene.emitters, scene.drains, scene.forces));
}

/// The ids of a scene's items, in the order of its lists.
class SceneIds {
 public:
  explicit SceneIds(const Scene& scene);

  template <class Item>
  std::vector<Id<Item>>& of() {
    return std::get<std::vector<Id<Item>>>(lists_);
  }
  template <class Item>
  const std::vector<Id<Item>>& of() const {
    return std::get<std::vector<Id<Item>>>(lists_);
  }

  /// At the end, with the lowest index that is free.
  template <class Item>
  Id<Item> add() {
    std::vector<Id<Item>>& ids = of<Item>();
    std::vector<bool> isTaken(ids.size() + 1);
    for (const Id<Item> id : ids) isTaken[std::min<std::size_t>(id.index, ids.size())] = true;
    const auto index = std::find(isTaken.begin(), isTaken.end() - 1, false) - isTaken.begin();
    return ids.emplace_back(Id<Item>{std::uint32_t(index), nextGeneration()});
  }

  template <class Item>
  std::optional<unsigned> find(Id<Item> id) const {
    const auto found = std::ranges::find(of<Item>(), id);
    return found != of<Item>().end() ? std::optional<unsigned>(found - of<Item>().begin()) : std::nullopt;
  }
  /// Throws StaleIdError.
  template <class Item>
  unsigned placeOf(Id<Item> id) const {
    if (const std::optional<unsigned> place = find(id)) return *place;
    throw StaleIdError("that id is of nothing in this world; it may have been removed");
  }
  template <class Item>
  Origins originsIn(const SceneIds& earlier) const {
    Origins origins;
    for (const Id<Item> id : of<Item>()) origins.push_back(earlier.find(id));
    return origins;
  }

 private:
  std::tuple<std::vector<Id<Solid>>, std::vector<Id<Emitter>>, std::vector<Id<Drain>>, std::vector<Id<Force>>>
      lists_;
};

}  // namespace meniscus
