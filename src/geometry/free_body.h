// A free body during one step: what the rigid-body and the pressure solvers tell each other. Lengths are in
// cells, masses in cells of liquid, axes the world's, and moments about the centre of mass.
#pragma once

#include <vector>

#include "geometry/solid_motion.h"

namespace meniscus {

/// A velocity and a spin, or a force and a torque.
struct SpatialVector {
  glm::dvec3 linear{0};
  glm::dvec3 angular{0};
};

inline SpatialVector operator+(const SpatialVector& a, const SpatialVector& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}
inline SpatialVector operator-(const SpatialVector& a, const SpatialVector& b) {
  return {a.linear - b.linear, a.angular - b.angular};
}
inline SpatialVector operator*(double factor, const SpatialVector& a) {
  return {factor * a.linear, factor * a.angular};
}
inline double power(const SpatialVector& wrench, const SpatialVector& twist) {
  return dot(wrench.linear, twist.linear) + dot(wrench.angular, twist.angular);
}

/// The symmetric 6 × 6 matrix [linear, coupling; couplingᵀ, angular].
struct SpatialMatrix {
  glm::dmat3 linear{0};
  glm::dmat3 coupling{0};
  glm::dmat3 angular{0};
};

inline SpatialVector operator*(const SpatialMatrix& a, const SpatialVector& b) {
  return {a.linear * b.linear + a.coupling * b.angular, b.linear * a.coupling + a.angular * b.angular};
}

/// What the liquid does to a body beyond the grid's own coupling; see body_coupling.h.
struct SubgridLoad {
  SpatialVector correction;
  SpatialMatrix layerInertia;
  SpatialVector wrench;  ///< The one that the correction was made to give.
};

struct FreeBody {
  bool isWet() const { return subgrid.layerInertia.linear != glm::dmat3(0); }
  /// With the layer's.
  SpatialMatrix wholeInertia() const;
  /// The acceleration for a wrench, with the layer's inertia and with the held directions taken out.
  SpatialMatrix mobility() const;
  /// After `duration` of its load, the correction and `pressure`.
  SpatialVector twistAfter(double duration, const SpatialVector& pressure = {}) const;

  /// Makes `subgrid` turn the grid's wrench into the true one, as far as is stable.
  void correct(const SpatialVector& ofGrid, const SpatialVector& ofSurface, const SpatialMatrix& layerInertia,
               double gravity);

  uint solid = 0;
  SpatialMatrix inertia;
  SpatialVector twist;
  SpatialVector load;               ///< All but the liquid's.
  std::vector<SpatialVector> held;  ///< The wrenches that locks and joints to the world can exert.
  SubgridLoad subgrid;              ///< The last step's, until the pressure solve renews it.
};

inline void setTwist(SolidMotion& motion, const SpatialVector& twist) {
  motion.velocity = twist.linear;
  motion.spin = twist.angular;
}

}  // namespace meniscus
