// Moves free bodies and keeps them out of each other, the other solids and the walls, and on their joints,
// with Bullet. It knows no forces: its caller changes the velocities. Lengths are in cells.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "geometry/origins.h"
#include "geometry/pose.h"
#include "geometry/shape_data.h"
#include "rigid/joints.h"
#include "rigid/mass_properties.h"

namespace meniscus {

/// A point at which two colliders touch. The walls are numbered after the solids.
struct BodyContact {
  glm::ivec2 pair;
  glm::dvec3 onFirst;  ///< In that collider's principal axes, from its centre of mass.
  glm::dvec3 onSecond;
  glm::dvec3 normal;  ///< Out of the second, in the world's axes.
};

class Collisions {
 public:
  /// With the domain's walls, and no solids.
  explicit Collisions(const Scene& scene);
  ~Collisions();

  /// `masses` has a value for each free solid. One that is as it was keeps its frame and its twist; the
  /// others start at the origin.
  void assign(const Scene& scene, std::span<const std::optional<MassProperties>> masses,
              std::vector<CompiledJoint> joints, const Origins& origins);

  Pose pose(unsigned solid) const;
  void setPose(unsigned solid, const Pose& pose);

  /// The principal axes and then the centre of mass, which a pose gives only to rounding.
  glm::dmat4x3 frame(unsigned solid) const;
  void setFrame(unsigned solid, const glm::dmat4x3& frame);

  /// Of a free body's centre of mass, or another solid's position.
  Twist twist(unsigned solid) const;
  void setTwist(unsigned solid, const Twist& twist);

  /// Of a deforming mesh, measured from `anchor`. `restart` must follow.
  void setTriangles(unsigned solid, std::span<const Triangle> triangles, glm::dvec3 anchor);
  /// Of a free body, over its own.
  void scaleInertia(unsigned solid, double ofMass, double ofMoments);

  /// Comes before `step`. Bullet forgets its past but for these contacts, which a body at rest needs. So
  /// frames, twists and contacts are the whole state, and a run can go on from a copy of them.
  void restart(std::vector<BodyContact> contacts);
  const std::vector<BodyContact>& contacts() const;

  /// Bodies must move a small part of a cell in `duration`. Those that meet more slowly than
  /// `slowestBounce` do not rebound. Adds to each body's `fromContacts` what touching did to its twist.
  void step(double duration, double slowestBounce, std::span<Twist> fromContacts);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace meniscus
