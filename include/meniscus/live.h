// What a program gives to, and takes from, a world that runs in its loop. docs/games.md explains them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "meniscus/devices.h"
#include "meniscus/scene.h"

namespace meniscus {

/// Of a Solid, Emitter, Drain or Force in one world. No generation is given twice, and none is 0.
template <class Item>
struct Id {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  bool operator==(const Id&) const = default;
};

struct BodyState {
  Vec3 position;  ///< As in Shape.
  Quaternion rotation;
  Vec3 velocity;  ///< Of a free body's centre of mass, or another's position.
  Vec3 spin;      ///< Radians a second about the world's axes, as physics engines have it.
};

/// In the world's axes.
struct Impulse {
  Vec3 linear;   ///< N·s, on the centre of mass.
  Vec3 angular;  ///< N·m·s, about it.
};

struct Tick {
  double simulated = 0;  ///< s. Less than was asked for if the budget ran out.
  double seconds = 0;    ///< On the clock.
  std::uint32_t steps = 0;
  bool isAsleep = false;
};

struct RayCast {
  Vec3 origin;
  Vec3 direction;
  double reach = 1e6;
  bool meetsSolids = true;
};

struct RayHit {
  double distance = 0;
  Vec3 point;
  Vec3 normal;                     ///< Out of the liquid or the solid.
  std::optional<Id<Solid>> solid;  ///< Empty for the liquid's surface.
};

/// The cells of liquid as the last step's projection found and left them.
struct GridFields {
  std::vector<std::array<float, 3>> centres;
  std::vector<float> fractions;  ///< The liquid's share of the open space.
  std::vector<float> pressures;  ///< Pa.
  std::vector<std::array<float, 3>> velocities;
  std::vector<float> divergencesBefore;  ///< 1/s, with the step's gravity and the solids' flux.
  std::vector<float> divergencesAfter;
  /// What the projection aims for. It is not zero where the flow turns, since particles move in straight
  /// lines.
  std::vector<float> divergencesWanted;
};

struct Counters {
  std::uint64_t particles = 0;
  std::uint64_t tiles = 0;     ///< Of 8³ cells, that are stored.
  std::uint64_t wetTiles = 0;  ///< Of those, that hold particles.
  std::uint64_t steps = 0;
  std::uint64_t pressureIterations = 0;
  /// The volume ledger since time 0, in m³. The first two less the third are the last, which is summed over
  /// the particles.
  double filled = 0;
  double emitted = 0;
  double drained = 0;
  double stored = 0;
  bool isAsleep = false;
};

struct SurfaceVertex {
  std::array<float, 3> position;
  std::array<float, 3> normal;
  std::array<float, 3> velocity;
};

struct LiquidPoint {
  std::array<float, 3> position;
  std::array<float, 3> velocity;
  float radius;        ///< Of a ball of a particle's volume; or whitewater's size.
  std::uint32_t kind;  ///< 0 for foam, 1 for spray, 2 for a bubble, and 3 for liquid.
};

/// A cube of 8³ cells of the surface field, which is trilinear, and negative in the liquid.
struct FieldBrick {
  std::array<float, 3> corner;  ///< Its lowest.
  /// Its 9³ values, x fastest, start at 729 times this in `Geometry::nodes`. It is -1 in air, and -2 in
  /// liquid.
  std::int32_t slot;
};

struct GeometryRequest {
  bool mesh = true;
  bool particles = false;
  bool whitewater = false;
  bool field = false;
  /// On the host's GPU: what the host signals once it has read the last geometry for the last time.
  TimelinePoint after;
};

/// What was not asked for is empty. It holds until the next is asked for, whatever the world does meanwhile.
struct Geometry {
  SharedArray vertices;    ///< SurfaceVertex.
  SharedArray triangles;   ///< Three 32-bit indices, anticlockwise from outside. The mesh is closed.
  SharedArray particles;   ///< LiquidPoint.
  SharedArray whitewater;  ///< LiquidPoint.
  SharedArray bricks;      ///< FieldBrick. Where there is none, there is air.
  SharedArray nodes;       ///< float.
  double nodeSpacing = 0;
  TimelinePoint ready;  ///< On the host's GPU: wait for it before reading.
};

struct SavedWorld;
/// All that a world is at one moment, for that world to go back to.
struct Snapshot {
  std::shared_ptr<const SavedWorld> saved;
};

}  // namespace meniscus
