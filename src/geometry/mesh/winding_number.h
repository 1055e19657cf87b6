// How many times triangles wrap a point: 1 inside a closed surface, 0 outside, and in between near a hole.
//
// After Barill, Dickson, Schmidt, Levin and Jacobson, "Fast winding numbers for soups and clouds" (2018):
// near triangles add their exact solid angles, and a far node of the tree adds the first two terms of its
// expansion about its centre of area.
#pragma once

#include "geometry/mesh/bvh.h"

namespace meniscus {

class WindingNumber {
 public:
  /// The tree must outlive this.
  explicit WindingNumber(const Bvh& tree);

  /// A node counts as far from `farRadii` times its radius. The paper's 2 tells inside from outside.
  float at(vec3 point, float farRadii = 2) const;
  bool encloses(vec3 point) const { return at(point) > 0.5f; }

 private:
  struct Expansion {
    vec3 centre{0};
    float radius = 0;
    float area = 0;
    vec3 dipole{0};  ///< The sum of area vectors.
    mat3 moment{0};  ///< The sum of their outer products with their offsets from the centre.
  };

  static Expansion combine(std::span<const Expansion> pieces);

  const Bvh& tree_;
  std::vector<Expansion> expansions_;
};

}  // namespace meniscus
