// A scene in motion: step it, measure it, picture it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/devices.h"
#include "meniscus/image.h"
#include "meniscus/live.h"
#include "meniscus/ranks.h"
#include "meniscus/scene.h"

namespace meniscus {

struct ProbeSample {
  double time = 0;
  std::optional<double> value;
  std::optional<Vec3> velocity;
};

struct ProbeReading {
  std::string name;
  std::optional<double> value;     ///< m, Pa, m³ or N by the probe's kind; a velocity probe's speed.
  std::optional<Vec3> velocity;    ///< Of a velocity probe that is in liquid.
  std::vector<ProbeSample> steps;  ///< With `everyStep`, one for each step since the last measurement.
};

/// A solid that has a name.
struct BodyReading {
  std::string name;
  Vec3 position;
  Vec3 rotation;  ///< As in Shape.
  Vec3 velocity;
  std::optional<Vec3> force;   ///< N, from the liquid and trapped air in the last step.
  std::optional<Vec3> torque;  ///< N·m, likewise: about a free body's centre of mass, or another's position.
  /// Degrees a second about the world's axes. Empty only when read from a report that lacks it.
  std::optional<Vec3> angularVelocity;
};

struct WhitewaterCounts {
  std::uint64_t foam = 0;
  std::uint64_t spray = 0;
  std::uint64_t bubbles = 0;
  std::uint64_t overflow = 0;  ///< Not born since time 0, because the pool was full.
};

/// What was not measured is empty.
struct Measurements {
  double time = 0;
  std::uint64_t particles = 0;
  std::optional<double> volume;  ///< m³ enclosed by the surface, outside solids.
  double maxSpeed = 0;
  double kineticEnergy = 0;
  double potentialEnergy = 0;              ///< Zero at the domain's origin.
  std::optional<double> pressureResidual;  ///< The worst of the steps since the last measurement.
  double emitted = 0;                      ///< m³ since time 0, by emitters and the sea's sides.
  double drained = 0;                      ///< m³ since time 0, by drains, open sides and the sea's.
  std::vector<ProbeReading> probes;
  std::vector<BodyReading> bodies;
  std::optional<WhitewaterCounts> whitewater;
};

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// Seconds spent since the world was made. `simulate` includes setting up and measuring.
struct Timings {
  double simulate = 0;
  std::optional<double> surface;
  std::optional<double> render;
  std::vector<StageTime> stages;
};

/// A copy of the particles, in metres and m/s. An id stays with its particle, unless that is merged (see
/// Liquid::adaptive); the order does not.
struct ParticleSnapshot {
  std::vector<std::uint32_t> ids;
  std::vector<std::array<float, 3>> positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<float>
      volumes;  ///< m³: an eighth of a cell, but for one that began beside a fill's side or a solid.
  /// Ids have 64 bits, and these are their high words. Empty until a world has made 2³² particles.
  std::vector<std::uint32_t> highIds;
  /// The positions again. Empty unless the domain reaches over 4096 cells from zero, where floats are too
  /// coarse.
  std::vector<std::array<double, 3>> exactPositions;
};

/// The liquid at a point, and its surface on the vertical through that point.
struct SurfaceSample {
  bool isInside = false;  ///< In the liquid, and in no solid.
  /// The surface's Y: the nearest above a point that is under it, and otherwise the nearest below.
  std::optional<double> level;
  Vec3 normal;    ///< At the level, out of the liquid.
  Vec3 velocity;  ///< At a point that is under the surface, and otherwise at the level.
};

enum class WithSurface { no, yes };

constexpr double noBudget = std::numeric_limits<double>::infinity();

struct WorldState;

/// Not for use from two threads at once. A wrong argument throws InputError and changes nothing.
class MENISCUS_API World {
 public:
  /// Throws InputError for a scene that is wrong or too large, DeviceError for a missing device.
  explicit World(const Scene& scene, const DeviceOptions& options = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Makes one step, sized so that equal steps would end at `time`. False once it is there.
  bool stepToward(double time);
  void advanceTo(double time);

  /// Advances by `duration`. After its first step it starts none that would overrun the `budget`, in seconds
  /// on the clock; the liquid is then in slow motion, and as accurate as ever.
  Tick tick(double duration, double budget = noBudget);
  /// The same on another thread. Until `endTick`, which waits and throws what `tick` would, every other call
  /// throws BusyError.
  void beginTick(double duration, double budget = noBudget);
  bool isTickDone() const;
  Tick endTick();

  // An Item is a Solid, Emitter, Drain or Force. A solid that comes, goes or jumps makes no splash, and the
  // liquid keeps its volume.

  template <class Item>
  Id<Item> add(const Item& item);
  /// A solid takes its joints with it. It cannot go while anything rides on it or follows it.
  template <class Item>
  void remove(Id<Item> id);
  /// A solid keeps its present pose, and its velocity, unless `item` gives another than `get` does.
  template <class Item>
  void set(Id<Item> id, const Item& item);
  template <class Item>
  Item get(Id<Item> id) const;
  /// In the order of `scene()`.
  template <class Item>
  std::vector<Id<Item>> ids() const;

  /// Fills what is still empty of the shape. These two return m³, which count as emitted and drained.
  double addLiquid(const Fill& fill);
  double removeLiquid(const Shape& shape);
  /// All but the `transfer` may change.
  void setLiquid(const Liquid& liquid);
  /// Not in a world with a sea, whose waves were made for it.
  void setGravity(const Vec3& gravity);
  /// With all those changes, and with its planes after the other solids.
  const Scene& scene() const;

  BodyState bodyState(Id<Solid> id) const;
  /// At once, and with nothing swept on the way. A free body keeps its velocity, and a driven one stops. Here
  /// and in the next two, a solid with a parent is given in that one's frame.
  void teleport(Id<Solid> id, const Vec3& position, const Quaternion& rotation);
  /// As the other `moveSolid`, turning the shorter way about one axis. It makes a fixed solid a driven one.
  void moveSolid(Id<Solid> id, double time, const Vec3& position, const Quaternion& rotation);
  /// A solid that is not free keeps them until it is steered again.
  void setVelocity(Id<Solid> id, const Vec3& velocity, const Vec3& spin);
  void setBodyLoad(Id<Solid> id, const Vec3& force, const Vec3& torque);
  void setEmitterOn(Id<Emitter> id, bool isOn);

  /// Of a `hosted` body, before each tick.
  void setHostState(Id<Solid> id, const BodyState& state);
  /// What the liquid has given it since the last call. The host applies that before it sets the next state.
  Impulse takeImpulse(Id<Solid> id);

  Snapshot save();
  /// The world then steps on to the bits that it reached before. Ids are valid again as they were then.
  void restore(const Snapshot& snapshot);

  /// An emitter flows only while it is on and between its start and stop. All begin on.
  void setEmitterOn(std::size_t emitter, bool isOn);
  /// N on the centre of mass and N·m, in the world's axes, until set again.
  void setBodyLoad(const std::string& name, const Vec3& force, const Vec3& torque);
  /// Takes a solid off its keyframes, of which it needs at least one. From its present pose it moves
  /// steadily, as between two keyframes, to arrive at `goal.time`. It stays there until it is moved again.
  void moveSolid(const std::string& name, const Keyframe& goal);
  /// The same for the vertices of a mesh that `deforms` or is animated, in that mesh's own order and units.
  void moveVertices(const std::string& name, double time, std::span<const Vec3> vertices);

  /// It starts at minus the scene's `preroll`.
  double time() const;
  std::uint64_t steps() const;
  std::uint64_t pressureIterations() const;  ///< Summed over all steps.

  Measurements measure(WithSurface surface = WithSurface::yes);
  /// One of `measure`'s bodies, at less cost.
  BodyReading body(const std::string& name);
  /// Not in libmeniscus_core.
  Image render();
  ParticleSnapshot particles();
  /// One for each point, of the surface that pictures show. Many points in one call cost little more than
  /// one.
  std::vector<SurfaceSample> sampleSurface(std::span<const Vec3> points);
  /// The first crossing of each, into or out of the surface or a solid.
  std::vector<std::optional<RayHit>> castRays(std::span<const RayCast> rays);
  /// For the host's renderer. It is made on the world's device.
  Geometry geometry(const GeometryRequest& request = {});
  /// While this is on, each step keeps what `fields` gives.
  void keepFields(bool keeps);
  GridFields fields();
  Counters counters();
  /// Of every particle's bits. Equal for the same program, device and SIMD target at any thread count.
  std::string stateHash();

  Timings timings();
  /// Empty unless it is split over ranks.
  std::optional<SplitCosts> splitCosts();
  DeviceInfo device() const;
  /// Those of SceneEstimate and of the choice of device, and then any that arise while stepping.
  const std::vector<std::string>& warnings() const;

 private:
  friend WorldState& stateOf(World& world);
  /// Throws BusyError during a tick.
  MENISCUS_INTERNAL WorldState& idle() const;

  std::unique_ptr<WorldState> state_;
};

/// How a shape's mesh was understood.
struct MeshSummary {
  std::string key;       ///< The shape's, such as "solid[0]".
  std::string takenFor;  ///< In words, such as "a solid, with 1 hole closed".
  Vec3 lower;            ///< The corners of its bounds in the scene, at time 0.
  Vec3 upper;
};

/// What a sea leaves of the domain.
struct SeaSummary {
  Vec3 lower;  ///< The corners of what is simulated and clear of the relaxation zones, at time 0.
  Vec3 upper;
  double share = 0;                 ///< Of the domain's floor that this covers.
  std::vector<double> wavelengths;  ///< Of each wave, or of its peak.
};

struct SceneEstimate {
  std::uint64_t particles = 0;
  std::array<int, 3> cells{};
  std::uint64_t bytes = 0;            ///< At the start. It grows as the liquid spreads or is added to.
  std::vector<std::string> warnings;  ///< Fills and solids that have no effect.
  std::vector<MeshSummary> meshes;
  /// The fewest, and about as many as if the liquid were always as fast as a fall through the domain makes
  /// it.
  std::array<std::uint64_t, 2> steps{};
  std::optional<SeaSummary> sea;
};

/// Validates the scene and counts what a World would hold, without making one.
MENISCUS_API SceneEstimate estimate(const Scene& scene);

/// For `Shape::distanceField`, of a solid that is a rigid mesh. It suits that mesh at that scale and `cell`.
MENISCUS_API std::vector<std::byte> bakeDistanceField(const Solid& solid, double cell, int threads = 0);

}  // namespace meniscus
