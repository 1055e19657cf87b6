#pragma once

#include <map>
#include <memory>

#include "geometry/mesh/shape_mesh.h"

namespace meniscus {

/// Tells whether the mesh of a MeshKey is still the one at that address, without keeping it alive.
class MeshWatch {
 public:
  explicit MeshWatch(const Shape& shape) : mesh_(shape.mesh), hasMesh_(shape.mesh != nullptr) {}
  bool isGone() const { return hasMesh_ && mesh_.expired(); }

 private:
  std::weak_ptr<const Mesh> mesh_;
  bool hasMesh_;
};

/// What has been worked out for some shapes, whatever their poses.
template <class Value>
class ShapeMemo {
 public:
  template <class Make>
  const Value& get(const Shape& shape, const Make& make) {
    constexpr std::size_t mostShapes = 256;
    const auto known = values_.find(meshKeyOf(shape));
    if (known != values_.end() && !known->second.first.isGone()) return known->second.second;
    std::erase_if(values_, [](const auto& entry) { return entry.second.first.isGone(); });
    if (values_.size() == mostShapes) values_.clear();
    return values_.emplace(meshKeyOf(shape), std::pair(MeshWatch(shape), make())).first->second.second;
  }

 private:
  std::map<MeshKey, std::pair<MeshWatch, Value>> values_;
};

}  // namespace meniscus
