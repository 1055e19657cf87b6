// The motion of a scene's solids: fixed, guided by keyframes, a parent or an animation, or free. Lengths are
// in cells, and masses in cells of liquid.
//
// A step is `predict`, the liquid's pressure solve, then `advance`. The pressure solve knows nothing of
// contacts, so the prediction includes those of the last step: else the liquid would feel a body that
// rests on the floor fall through it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "geometry/keyframe_path.h"
#include "geometry/mesh/shape_memo.h"
#include "geometry/rotating_frame.h"
#include "geometry/shape_set.h"
#include "geometry/solid_motion.h"
#include "meniscus/world.h"
#include "rigid/collisions.h"

namespace meniscus {

class Record;
enum class Saved;

/// What the undisturbed sea does to the part of a body that is beyond the simulated liquid.
struct SeaLoad {
  SpatialVector wrench;
  glm::dvec3 flow{0};
  double dragRate = 0;  ///< At which the body takes on that velocity, and stops turning.
  double wetArea = 0;
  double size = 0;
};

class Bodies {
 public:
  /// `scene.solids` are in the order of `shapes`, which must outlive this. Puts keyframed solids at their
  /// pose of time 0.
  Bodies(const Scene& scene, ShapeSet& shapes);

  /// Throws InputError for a free body whose shape has no volume.
  void checkMasses(const Scene& scene);
  /// Once the shapes have been assigned an edited scene. A solid that is placed as before goes on as it was.
  /// So do the joints whose solids remain, unless others are given.
  void assign(const Scene& scene, const Origins& origins, const std::vector<CompiledJoint>* joints = nullptr);
  const std::vector<CompiledJoint>& joints() const { return joints_; }

  /// See `isMoving`.
  bool moves(uint solid) const;

  /// One for each solid, with `slip` left to the caller. A keyframed solid has its mean velocity and spin
  /// over the `duration` after `time`. A free one has those after `kickDuration` of gravity, thrust,
  /// torque, outside loads, springs and the last step's contact forces, but no liquid.
  std::vector<SolidMotion> predict(double time, double duration, double kickDuration);

  /// As of the last prediction, for the pressure solve, which renews their subgrid loads.
  std::span<FreeBody> freeBodies() { return freeBodies_; }

  /// `solved` is the last prediction, with free bodies' velocity and spin changed by the liquid's pressure.
  /// Takes the predicted contact forces out again, collides the bodies, and moves their shapes.
  void advance(double time, double duration, std::span<const SolidMotion> solved);

  /// In a tank that moves: what bodies feel in place of gravity, and how it turns.
  void setFrame(glm::dvec3 gravity, const RotatingFrame& frame) {
    gravity_ = gravity;
    frame_ = frame;
  }
  /// Until set again.
  void setSeaLoad(uint solid, const std::optional<SeaLoad>& load) { bodies_.at(solid).ofSea = load; }
  /// Where a sea is simulated.
  void setDomain(const Bounds& domain) { domain_ = domain; }

  /// In N and N·m, in the world's axes, on a free body's centre of mass until set again. Returns whether it
  /// differs.
  bool setLoad(uint solid, Vec3 force, Vec3 torque);

  /// Replaces a keyframed solid's path by a steady move, from its pose at `time`.
  void startMove(uint solid, double time, const Keyframe& goal);
  /// The same for a deforming mesh, in its own units.
  void startMove(uint solid, double time, double end, std::vector<vec3> vertices);
  /// These three are for a solid that moves, in its parent's frame. One that is not free leaves its
  /// keyframes.
  void teleport(uint solid, const Pose& pose);
  void glideTo(uint solid, double end, const Pose& goal);
  void setVelocity(uint solid, const Twist& twist);

  /// Of a hosted body. It moves on from that pose in the next step; until then its shape stays, so that the
  /// cells need not be cut again. What the host's twist has beyond gravity and our impulses counts as
  /// contacts.
  void setHostState(uint solid, const Pose& pose, const Twist& twist);
  /// How far any point of a body is from where it would be in that pose.
  double distanceTo(uint solid, const Pose& pose) const;
  SpatialVector takeImpulse(uint solid);
  /// For seconds that the host has lived through and the liquid has not: it goes on bearing what it bore.
  void holdHosted(double seconds);

  /// Whether nothing that can reach `region` is guided, or has a point faster than `speed`.
  bool areStill(const Bounds& region, double duration, double speed) const;
  /// In place of a step, while they are. Free bodies stay, but for hosted ones that are dry.
  void sleep(double duration);

  /// Each solid's centre, velocity and spin, between steps. It also gives the shapes their vertices'
  /// velocities.
  std::vector<SolidMotion> presentMotions() const;
  /// For motion blur: puts the shapes where those motions would take them. The bodies stay where they are.
  void displaceShapes(double seconds);
  /// To the bit.
  void putShapesBack();

  /// In cells a second, of any point of a solid in the domain, from `time` to a frame later. A keyframed one
  /// counts only if it can come near `region`, or near a free body, within `duration`; a hosted one, into
  /// `region`.
  double topSpeed(double time, const Bounds& region, double duration) const;

  const Pose& pose(uint solid) const { return bodies_.at(solid).pose; }
  /// A free body is taken to keep its present motion.
  Pose poseAt(uint solid, double time) const;
  /// Of mass, for a free body.
  glm::dvec3 centreOf(uint solid) const;
  /// In SI units, without the force.
  BodyReading reading(uint solid) const;
  /// In cells, and of a hosted body as it was last set.
  std::pair<Pose, Twist> stateOf(uint solid) const;

  void save(Record& record, Saved saved) const;
  void restore(const Record& record);

 private:
  struct Load {
    glm::dvec3 force{0};
    glm::dvec3 torque{0};
  };

  /// A hosted body's account since the host last set its state.
  struct Exchange {
    SpatialVector given;    ///< The twist that the host gave.
    SpatialVector impulse;  ///< Of the liquid.
    double seconds = 0;
    SpatialVector untaken;  ///< Of the impulses, whenever they came.
    SpatialVector borne;    ///< The share of its load that the liquid bore in the last step.
  };

  struct Body {
    void noteContacts(const Twist& contacts);

    Solid source;
    KeyframePath path;
    std::optional<uint> parent;
    std::optional<MassProperties> mass;  ///< Of a free body.
    Pose pose;
    Load outside;
    Exchange exchange;
    std::optional<SeaLoad> ofSea;
    uint place = 0;        ///< In `freeBodies_`.
    Twist lastContacts;    ///< As accelerations of the dry body.
    Twist steadyContacts;  ///< What the last two steps' contacts share, which leaves impacts out.
  };

  std::optional<MassProperties> massOf(const Solid& solid, double liquidDensity);
  Body makeBody(const Scene& scene, uint solid, const Body* earlier);
  void renumberLinks(const Origins& origins, std::size_t earlierCount);
  static SpatialMatrix dryInertiaOf(const Body& body);
  /// All but the liquid's and the joints'. `contacts` are accelerations.
  SpatialVector dryLoadOn(const Body& body, const Twist& contacts) const;
  void tallyImpulses(double duration, std::span<const SolidMotion> solved);
  static void give(Body& body, const SpatialVector& impulse, double seconds);
  double freeSpeed(const Bounds& region, double duration) const;
  double guidedSpeed(double time, Bounds region, double duration) const;
  void describeFreeBody(FreeBody& free) const;
  SpatialVector inertialLoad(const FreeBody& free) const;
  JointEnd jointEnd(std::optional<uint> solid);
  /// The factors by which the layer of liquid adds to its mass and to its moments, in the direction of least
  /// gain.
  std::pair<double, double> wetGains(uint solid) const;
  Load inCells(const Vec3& force, const Vec3& torque) const;

  Twist twistOf(uint solid) const;
  Twist meanTwist(uint solid, double time, double duration) const;
  Pose displaced(uint solid, double seconds) const;
  double fastestVertex(uint solid, double time, double duration) const;
  /// All that move and are not free.
  void placeGuidedSolids();
  Bounds sweptBounds(uint solid, const Twist& twist, double duration) const;
  double fastestPoint(uint solid, const Twist& twist) const;
  void collide(double time, double duration, std::span<const SolidMotion> solved);
  void place(uint solid, const Pose& pose);

  ShapeSet* shapes_;
  double cell_;
  double unitMass_;  ///< kg.
  double frameTime_;
  Bounds domain_;
  glm::dvec3 gravity_;
  double time_;
  std::optional<RotatingFrame> frame_;
  std::vector<Body> bodies_;
  std::vector<FreeBody> freeBodies_;
  std::vector<CompiledJoint> joints_;
  ShapeMemo<MassProperties> evenMasses_;
  std::unique_ptr<Collisions> collisions_;  ///< Once a body is free.
  std::vector<BodyContact> contacts_;

  double kickDuration_ = 0;
};

}  // namespace meniscus
