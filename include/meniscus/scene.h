// What to simulate and how to picture it. SI units, Y up, angles in degrees.
// Every member has the name of its key in a scene file; docs/scenes.md describes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/camera.h"
#include "meniscus/error.h"
#include "meniscus/looks.h"
#include "meniscus/vectors.h"

namespace meniscus {

using Vertices = std::vector<std::array<float, 3>>;

/// Triangles with Y up, in the mesh's own units.
struct MeshMaterial {
  Color color{0.8, 0.8, 0.8};
  double roughness = 1;
  double metalness = 0;
  std::shared_ptr<const Texture> colors;  ///< Multiplies the colour.
  std::shared_ptr<const Texture> finish;  ///< Its green multiplies the roughness, and its blue the metalness.
  std::string trouble;                    ///< Why a texture is left out.
};

struct TrianglePaint {
  std::uint32_t material = 0;
  std::array<float, 6>
      places{};  ///< In the textures, of each corner: to the right and downward, from 0 to 1.
};

struct Mesh {
  Vertices vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  /// Is added to every vertex. It lets floats hold a mesh that lies far from zero, as a survey's does.
  Vec3 origin;
  std::vector<Vertices> laterPoses;  ///< Of an animation: the vertices again, after each `interval`.
  double interval = 1.0 / 30;        ///< s.
  std::vector<MeshMaterial> materials;
  std::vector<TrianglePaint> paints;  ///< One for each triangle, or none.
};

/// With an origin if the vertices need one.
MENISCUS_API Mesh makeMesh(const std::vector<Vec3>& vertices,
                           std::vector<std::array<std::uint32_t, 3>> triangles);

/// What a mesh's faces stand for: the skin of a solid, or a thin wall with room on both sides.
enum class Inside { automatic, solid, shell };

enum class ShapeKind { box, sphere, cylinder, capsule, plane, mesh, prism };

/// Cylinders, capsules and prisms lie along Y, and a plane is everything below its own Y = 0.
struct Shape {
  ShapeKind kind = ShapeKind::box;
  Vec3 position;      ///< The centre, or a mesh's origin.
  Vec3 rotation;      ///< About the fixed X axis, then Y, then Z.
  Vec3 size;          ///< Box.
  double radius = 0;  ///< Sphere, cylinder, capsule; a prism, to its three edges, of which one lies toward X.
  double height = 0;  ///< Cylinder, prism; capsule, between the centres of its two caps.
  std::shared_ptr<const Mesh> mesh;
  double scale = 1;  ///< Metres per mesh unit.
  std::optional<double>
      wall;  ///< Makes a cylinder or a box a vessel, open at the top, with walls this thick.
  Inside inside = Inside::automatic;  ///< Mesh.
  std::optional<double> thickness;    ///< Of a mesh's shell, half on each side of its faces.
  double animationSpeed = 1;
  std::optional<bool> animationLoop;  ///< Without it, an animation repeats if it ends as it begins.
  bool deforms = false;               ///< Lets `World::moveVertices` move a solid's mesh.
  /// No key: what `bakeDistanceField` gave for this solid, which then need not be baked again.
  std::shared_ptr<const std::vector<std::byte>> distanceField;
};

inline bool isDeforming(const Shape& shape) {
  return shape.kind == ShapeKind::mesh && shape.mesh && (shape.deforms || !shape.mesh->laterPoses.empty());
}

enum class Side { minusX, plusX, minusY, plusY, minusZ, plusZ };

/// What is left out stays as in the keyframe before, or as in the solid or the domain.
struct Keyframe {
  double time = 0;
  std::optional<Vec3> position;
  std::optional<Vec3> rotation;
};

/// The interior runs from the origin to `size`. Sides that are not open are walls, all free-slip but the
/// floor.
struct Domain {
  Vec3 size;
  double cell = 0;
  Vec3 gravity{0, -9.81, 0};
  std::vector<Side> open;
  std::optional<double> slip;  ///< Of the floor, as for a solid.
  double roughnessHeight = 0;  ///< Of the floor, as for a solid.
  bool air = true;             ///< Without it, trapped air collapses.
  Vec3 origin;                 ///< Its lowest corner.
  /// They shake and roll the tank: a position is its origin's. All else is given, and reported, in the tank's
  /// frame. `loadMotion` reads the key `motion` into these.
  std::vector<Keyframe> keyframes;
  std::optional<Vec3> pivot;  ///< About which they turn it. Without it, the middle of the floor.
};

struct Time {
  double duration = 0;
  double fps = 30;
  std::optional<double> step;  ///< The longest step; without it the step follows the flow.
  int seed = 0;  ///< Of an irregular sea, noise and turbulence. Any but 0 also jitters the fills' particles.
  double preroll = 0;   ///< Seconds that are simulated before time 0.
  bool sleeps = false;  ///< Liquid that has come to rest is not stepped until something stirs it.
};

enum class Transfer { apic, flip, pic, aflip };

/// Water at 20 °C unless changed.
struct Liquid {
  double density = 998.207;
  double viscosity = 1e-6;                    ///< Kinematic, m²/s.
  double surfaceTension = 0.0728;             ///< N/m.
  double contactAngle = 90;                   ///< With walls and solids, through the liquid.
  Color absorption{0.2755, 0.0565, 0.00979};  ///< 1/m; water's at 620, 550 and 460 nm (Pope and Fry 1997).
  Transfer transfer = Transfer::aflip;
  double flipRatio = 0.95;
  double pressureTolerance = 1e-3;  ///< Residual over right-hand side, in the 2-norm.
  std::optional<int> maxParticles;  ///< Emitters close here; without it, when the domain would be full.
  double scattering = 0;            ///< Of light, 1/m.
  std::optional<double> index;      ///< Of refraction, at all wavelengths; without it, water's spectrum.
  /// Deep particles are merged, and split as they rise. Ids then last only near the surface.
  bool adaptive = true;
  std::optional<Color> color;  ///< How a layer `colorDepth` deep looks, in place of `absorption`.
  double mixing = 1;           ///< The rate at which the colours within a cell even out, 1/s.
  double roughness = 0;        ///< Of its surface, as a solid's.
  double anisotropy = 0;       ///< The mean cosine by which light is scattered.
};

constexpr double colorDepth = 0.05;

/// In 1/m, by Beer and Lambert's law.
MENISCUS_API Color absorptionFor(const Color& color);
inline Color absorptionOf(const Liquid& liquid) {
  return liquid.color ? absorptionFor(*liquid.color) : liquid.absorption;
}

enum class LiquidPreset { water, oil, honey, milk, wine, chocolate, seawater };

MENISCUS_API Liquid presetLiquid(LiquidPreset preset);

struct Fill {
  Shape shape;
  Vec3 velocity;
  std::optional<double> viscosity;  ///< In place of the liquid's.
  std::optional<Color> color;       ///< Likewise.
  double noise = 0;                 ///< The RMS of eddies in its velocity, over its speed.
};

/// Particles that a scene starts with, as another bake left them.
struct StartingLiquid {
  std::vector<Vec3> positions;
  std::vector<std::array<float, 3>> velocities;
  std::vector<float> volumes;
  /// Empty without colours. The absorption of the coloured part times its share, and then that share.
  std::vector<std::array<float, 4>> dyes;
};

/// Along, and then about, the world's axes.
enum class Freedom { x, y, z, rx, ry, rz };

/// Fixed, unless it has keyframes, a parent, a density or a mass, or its mesh deforms.
struct Solid {
  std::string name;
  Shape shape;
  Material material = Material::diffuse;
  Color color{0.80, 0.42, 0.24};  ///< Of all materials but glass.
  std::vector<Keyframe> keyframes;
  std::optional<double> density;  ///< Given, the body moves freely.
  Vec3 velocity;                  ///< Of a free body at time 0.
  Vec3 thrust;                    ///< N, on a free body's centre of mass, in the body's own frame.
  Vec3 torque;                    ///< N·m, in the body's own frame.
  double friction = 0.3;          ///< Coulomb's, against bodies, and against drops unless they slip.
  double restitution = 0;
  /// 1 lets liquid slide freely and 0 holds it. Without it: 0 where the grid resolves viscosity, and else the
  /// law of the wall.
  std::optional<double> slip;
  Paint paint;
  Glass glass;
  double intensity = 1;              ///< An emissive solid's radiance, over its colour.
  bool decor = false;                ///< Is meant to stand outside the domain.
  std::optional<double> mass;        ///< kg, in place of a density.
  std::optional<Vec3> centerOfMass;  ///< In the body's own frame. Without it, the shape's centroid.
  /// kg·m², about the body's own axes through its centre of mass. Without it, that of an even solid about its
  /// centroid.
  std::optional<Vec3> inertia;
  Vec3 angularVelocity;  ///< Degrees a second about the world's axes, of a free body at time 0.
  std::vector<Freedom>
      locks;  ///< The ways in which a free body's centre of mass cannot move, and it cannot turn.
  double roughnessHeight =
      0;  ///< The size of sand that would be as rough (Nikuradse's), for the law of the wall.
  bool visible = true;
  std::string parent;    ///< A solid that it rides on, in whose frame its pose and keyframes are then given.
  bool isAdded = false;  ///< No key: a cache sets it for a solid that its bake did not have.
  /// A free body that the host's physics moves and collides. Here it meets only the liquid; see
  /// `World::takeImpulse`.
  bool hosted = false;
};

inline bool isFree(const Solid& solid) { return solid.density || solid.mass; }
inline bool isMoving(const Solid& solid) {
  return isFree(solid) || !solid.keyframes.empty() || !solid.parent.empty() || isDeforming(solid.shape);
}
/// It is only pictured: neither liquid nor bodies meet it.
inline bool isProp(const Solid& solid) { return solid.isAdded || (solid.decor && !solid.parent.empty()); }

enum class JointKind { spring, rope, hinge, slider };

/// Ties a point of a free body to a point of another solid, or of the world.
struct Joint {
  JointKind kind = JointKind::spring;
  std::string solid;
  Vec3 point;                    ///< In that body's frame.
  std::string other;             ///< Empty for the world.
  std::optional<Vec3> anchor;    ///< In the other's frame. Without it, where `point` is at time 0.
  Vec3 axis{0, 0, 1};            ///< Of a hinge or a slider, in the body's frame.
  std::optional<double> length;  ///< Of a rope, or a spring at rest. Without it, that of time 0.
  /// N/m, or for a hinge N·m per radian from the pose of time 0. A rope without it does not stretch.
  double stiffness = 0;
  double damping = 0;  ///< N·s/m, or for a hinge N·m·s per radian.
};

/// What is left out stays as in the keyframe before, or as in the emitter.
struct EmitterKeyframe {
  double time = 0;
  std::optional<Vec3> position;
  std::optional<Vec3> direction;
  std::optional<double> speed;
  std::optional<Vec3> rotation;  ///< Of its shape.
};

/// A disc, or a shape. Each second it gives `speed` times the area of its outline, as seen along `direction`.
struct Emitter {
  Vec3 position;
  Vec3 direction{0, -1, 0};
  double radius = 0;
  double speed = 1;
  double start = 0;
  std::optional<double> stop;
  std::vector<EmitterKeyframe> keyframes;
  std::optional<double> viscosity;  ///< In place of the liquid's.
  std::optional<Color> color;       ///< Likewise.
  std::optional<Shape> shape;  ///< In place of the disc. It stands at the emitter's position, not its own.
  double noise = 0;            ///< The RMS of eddies in its stream, over its speed.
  std::string parent;          ///< A solid that it rides on, in whose frame it is then given.
  /// The share of its own velocity that it passes on. Without it, all with a parent, and otherwise none.
  std::optional<double> inheritVelocity;
};

struct Drain {
  Shape shape;
  double start = 0;
  std::optional<double> stop;
  std::vector<Keyframe> keyframes;
};

enum class ForceKind { uniform, radial, vortex, drag, turbulence, wind };

/// What is left out stays as in the keyframe before, or as in the force.
struct ForceKeyframe {
  double time = 0;
  std::optional<Vec3> position;
  std::optional<Vec3> rotation;
  std::optional<Vec3> direction;
  std::optional<double> strength;
};

/// Acts on the liquid inside its shape.
struct Force {
  Shape shape;
  ForceKind kind = ForceKind::uniform;
  Vec3 direction{0, 1,
                 0};    ///< Of a uniform force or a wind, or a vortex's axis through the shape's position.
  double strength = 1;  ///< m/s²; for drag, 1/s; for a wind, its speed.
  std::optional<double> eddySize;  ///< Of turbulence. Without it, eight cells.
  double start = 0;
  std::optional<double> stop;
  std::vector<ForceKeyframe> keyframes;
};

enum class WaveKind { regular, jonswap, solitary };

struct Wave {
  WaveKind kind = WaveKind::regular;
  double height = 0;  ///< From crest to trough; the significant one; or a solitary wave's above the level.
  double period = 0;  ///< Or the peak's, for someone who drifts with the current.
  Vec3 direction{1, 0, 0};  ///< The way it travels.
  /// The standard deviation of a spectrum's directions. Without it 25, or 0 unless all four sides are sea.
  std::optional<double> spread;
  double delay = 0;  ///< Until a solitary wave's crest reaches the domain.
};

/// Fills the domain to `level`. Its sides hold that, make the waves, absorb what comes back and pass the
/// current.
struct Sea {
  double level = 0;
  std::vector<Side> sides;     ///< Without any, those of the four that are not open.
  std::vector<double> levels;  ///< For a river: one for each side, which then passes whatever flow holds it.
  Vec3 current;
  std::optional<double> depth;  ///< From the level to a bed that is below the domain's floor.
  std::optional<double> zone;   ///< The width of the relaxation zones, which otherwise size themselves.
  std::string follow;           ///< A solid that the domain moves with.
  /// Whether pictures show the sea beyond the domain. Without it, if all four sides are sea at one level.
  std::optional<bool> horizon;
  std::vector<Wave> waves;
};

/// Each scales what is usual.
struct WhitewaterKind {
  double rate = 1;
  double size = 1;
  std::optional<double> life;  ///< The mean, in seconds.
};

struct Whitewater {
  bool enabled = false;
  double amount = 1;  ///< Scales the birth rate.
  int capacity = 200'000;
  bool isAdded = false;  ///< No key: a cache sets it if its bake had none, or other settings.
  WhitewaterKind foam;
  WhitewaterKind spray;
  WhitewaterKind bubbles;
};

enum class SurfaceKernel { anisotropic, isotropic };

struct Surface {
  SurfaceKernel kernel = SurfaceKernel::anisotropic;
  double ripples = 0;               ///< The RMS slope of fine waves that only light sees.
  double rippleLength = 0.3;        ///< Their middle wavelength.
  std::optional<double> smoothing;  ///< From 0 to 4. Without it, 0 for water and 1 for thick liquids.
  double wetness = 20;              ///< Seconds in which a solid dries.
};

enum class ProbeKind { height, pressure, front, volume, velocity, wall };

/// Height, pressure and velocity probes use only the shape's position; front and wall probes use none of it.
struct Probe {
  std::string name;
  ProbeKind kind = ProbeKind::height;
  Shape shape;
  Side side = Side::minusY;  ///< Of a wall probe.
  std::string parent;        ///< A solid that it rides on, in whose frame its shape is then given.
  bool everyStep = false;
};

struct Scene {
  Domain domain;
  Time time;
  Liquid liquid;
  std::vector<Fill> fills;
  std::vector<Solid> solids;
  std::vector<Emitter> emitters;
  std::vector<Drain> drains;
  std::vector<Force> forces;
  std::vector<Probe> probes;
  Whitewater whitewater;
  Surface surface;
  Camera camera;
  std::vector<Light> lights;  ///< None gives a sun and a sky.
  Render render;
  Floor floor;
  /// No key: a cache sets it to the particles that its bake began with, so that a world has room for its
  /// frames even where the release that baked them filled the scene otherwise.
  std::optional<std::uint64_t> bakedParticles;
  std::vector<Joint> joints;
  std::optional<Sea> sea;
  std::shared_ptr<const StartingLiquid>
      start;  ///< `loadStartingLiquid` reads the key `time.start_from` into it.
};

/// A value that cannot be used. `key` is its path in a scene file, such as "fill[0].radius".
class MENISCUS_API SceneError : public InputError {
 public:
  SceneError(const std::string& key, const std::string& problem)
      : InputError(key + ": " + problem), key_(key) {}
  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// Throws SceneError at the first value that is out of range. Allocates nothing of the scene's size.
MENISCUS_API void validate(const Scene& scene);

/// Frames from time 0 to the duration, both included.
MENISCUS_API int frameCount(const Time& time);

/// The time that each picture shows: those of the frames, unless `render.retime` gives others.
MENISCUS_API std::vector<double> pictureTimes(const Scene& scene);
/// The video's frames a second.
MENISCUS_API double playbackRate(const Scene& scene);

}  // namespace meniscus
