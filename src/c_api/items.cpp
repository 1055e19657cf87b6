// The C API's shapes, and what a world holds: liquid, solids, emitters, drains and forces.
#include <cstring>

#include "c_api/calls.h"
#include "geometry/pose.h"
#include "scene/scene_limits.h"
#include "scene/shape_checks.h"
#include "scene/value_checks.h"

using namespace meniscus;

namespace {

/// Each is a Shape with only its mesh and its distance field.
Registry<mnMeshId, Shape>& meshes() {
  static Registry<mnMeshId, Shape> registry("mesh");
  return registry;
}

mnShape shapeAt(mnVec3 position, int32_t kind) {
  return {.position = position, .rotation = {0, 0, 0, 1}, .scale = 1, .kind = kind};
}

Shape shapeOf(const mnShape& given) {
  Shape shape = given.kind == mn_mesh ? *meshes().get(given.mesh) : Shape();
  shape.kind = enumOf<ShapeKind>(given.kind, mn_mesh, "a shape's kind");
  shape.position = fromC(given.position);
  const glm::dquat turn(given.rotation.w, given.rotation.x, given.rotation.y, given.rotation.z);
  checkPositive("the rotation's length", length(turn));
  shape.rotation = toPublic(degreesOf(normalize(turn)));
  shape.size = fromC(given.size);
  shape.radius = given.radius;
  shape.height = given.height;
  shape.scale = given.scale;
  if (given.wall != 0) shape.wall = given.wall;
  return shape;
}

Solid itemOf(const mnSolidDef* given) {
  const mnSolidDef& def = definition(given);
  const int type = enumOf<int>(def.type, mn_hostedBody, "a solid's type");
  Solid solid{.shape = shapeOf(def.shape),
              .friction = def.friction,
              .restitution = def.restitution,
              .hosted = type == mn_hostedBody};
  if (type == mn_drivenBody) solid.keyframes.emplace_back();
  if (type < mn_freeBody) return solid;
  if (def.mass != 0) {
    solid.mass = def.mass;
  } else {
    solid.density = def.density;
  }
  if (toVector(fromC(def.inertia)) != glm::dvec3(0)) {
    solid.centerOfMass = fromC(def.centerOfMass);
    solid.inertia = fromC(def.inertia);
  }
  return solid;
}

Emitter itemOf(const mnEmitterDef* given) {
  const mnEmitterDef& def = definition(given);
  return {.position = fromC(def.position),
          .direction = fromC(def.direction),
          .radius = def.radius,
          .speed = def.speed,
          .noise = def.noise};
}

Drain itemOf(const mnShape* shape) { return {shapeOf(required(shape, "shape"))}; }

Force itemOf(const mnForceDef* given) {
  const mnForceDef& def = definition(given);
  return {shapeOf(def.shape), enumOf<ForceKind>(def.kind, mn_windForce, "a force's kind"),
          fromC(def.direction), def.strength};
}

Id<Solid> idOf(mnSolidId id) { return {id.index, id.generation}; }
Id<Emitter> idOf(mnEmitterId id) { return {id.index, id.generation}; }
Id<Drain> idOf(mnDrainId id) { return {id.index, id.generation}; }
Id<Force> idOf(mnForceId id) { return {id.index, id.generation}; }

/// `work` takes the world and the id.
template <class CId, class Work>
mnStatus onItem(CId id, const Work& work) {
  return inWorld(id.world, [&](World& world) { work(world, idOf(id)); });
}

template <class Def, class CId>
mnStatus create(mnWorldId world, const Def* def, CId* result) {
  return inWorld(world, [&](World& own) {
    CId& id = required(result, "the place for the id");
    const auto made = own.add(itemOf(def));
    id = {world, made.index, made.generation};
    if constexpr (std::is_same_v<Def, mnEmitterDef>) own.setEmitterOn(made, def->isOn != 0);
  });
}

template <class CId>
mnStatus destroy(CId id) {
  return onItem(id, [](World& world, auto own) { world.remove(own); });
}

void give(double cubicMetres, double* volume) {
  if (volume != nullptr) *volume = cubicMetres;
}

}  // namespace

mnShape mnMakeBox(mnVec3 centre, mnVec3 size) {
  mnShape shape = shapeAt(centre, mn_box);
  shape.size = size;
  return shape;
}

mnShape mnMakeSphere(mnVec3 centre, double radius) {
  mnShape shape = shapeAt(centre, mn_sphere);
  shape.radius = radius;
  return shape;
}

mnShape mnMakeMeshShape(mnVec3 origin, mnMeshId mesh) {
  mnShape shape = shapeAt(origin, mn_mesh);
  shape.mesh = mesh;
  return shape;
}

mnStatus mnCreateMesh(const mnMeshDef* def, mnMeshId* mesh) {
  return guarded([&] {
    mnMeshId& id = required(mesh, "mesh");
    checkRange("triangleCount", required(def, "the definition").triangleCount, 1, limits::triangles);
    checkRange("vertexCount", def->vertexCount, 3, 3 * limits::triangles);
    checkRange("distanceFieldBytes", double(def->distanceFieldBytes), 0, limits::meshFileBytes);
    Mesh made{Vertices(def->vertexCount)};
    made.triangles.resize(def->triangleCount);
    std::memcpy(made.vertices.data(), &required(def->vertices, "vertices"),
                std::span(made.vertices).size_bytes());
    std::memcpy(made.triangles.data(), &required(def->triangles, "triangles"),
                std::span(made.triangles).size_bytes());
    Shape shape{.kind = ShapeKind::mesh, .mesh = std::make_shared<Mesh>(std::move(made))};
    checkShape("mesh", shape);
    const auto field =
        required(static_cast<const std::byte*>(def->distanceField), def->distanceFieldBytes, "distanceField");
    if (!field.empty())
      shape.distanceField = std::make_shared<std::vector<std::byte>>(field.begin(), field.end());
    id = meshes().add(std::make_shared<Shape>(std::move(shape)));
  });
}

mnStatus mnDestroyMesh(mnMeshId mesh) {
  return guarded([&] { meshes().take(mesh); });
}

mnStatus mnBakeDistanceField(const mnSolidDef* def, double cell, int32_t threads,
                             void (*write)(const void* data, uint64_t bytes, void* user), void* user) {
  return guarded([&] {
    const auto& take = required(write, "write");
    const std::vector<std::byte> bytes = bakeDistanceField(itemOf(def), cell, threads);
    take(bytes.data(), bytes.size(), user);
  });
}

mnStatus mnWorld_AddLiquid(mnWorldId world, const mnShape* shape, mnVec3 velocity, double* volume) {
  return inWorld(world, [&](World& own) {
    give(own.addLiquid({shapeOf(required(shape, "shape")), fromC(velocity)}), volume);
  });
}

mnStatus mnWorld_RemoveLiquid(mnWorldId world, const mnShape* shape, double* volume) {
  return inWorld(world,
                 [&](World& own) { give(own.removeLiquid(shapeOf(required(shape, "shape"))), volume); });
}

mnSolidDef mnDefaultSolidDef() {
  return {.cookie = cookie,
          .type = mn_fixedBody,
          .shape = mnMakeBox({}, {1, 1, 1}),
          .density = 500,
          .friction = Solid().friction};
}

mnStatus mnCreateSolid(mnWorldId world, const mnSolidDef* def, mnSolidId* solid) {
  return create(world, def, solid);
}
mnStatus mnDestroySolid(mnSolidId solid) { return destroy(solid); }

mnStatus mnSolid_Set(mnSolidId solid, const mnSolidDef* def) {
  return onItem(solid, [&](World& world, Id<Solid> id) {
    const Shape last = world.get(id).shape;
    Solid next = itemOf(def);
    next.shape.position = last.position;
    next.shape.rotation = last.rotation;
    world.set(id, next);
  });
}

mnStatus mnSolid_GetState(mnSolidId solid, mnBodyState* state) {
  return onItem(solid, [&](World& world, Id<Solid> id) {
    required(state, "state") = std::bit_cast<mnBodyState>(world.bodyState(id));
  });
}

mnStatus mnSolid_Teleport(mnSolidId solid, mnVec3 position, mnQuat rotation) {
  return onItem(solid,
                [&](World& world, Id<Solid> id) { world.teleport(id, fromC(position), fromC(rotation)); });
}

mnStatus mnSolid_MoveTo(mnSolidId solid, mnVec3 position, mnQuat rotation, double duration) {
  return onItem(solid, [&](World& world, Id<Solid> id) {
    world.moveSolid(id, world.time() + duration, fromC(position), fromC(rotation));
  });
}

mnStatus mnSolid_SetVelocity(mnSolidId solid, mnVec3 velocity, mnVec3 spin) {
  return onItem(solid,
                [&](World& world, Id<Solid> id) { world.setVelocity(id, fromC(velocity), fromC(spin)); });
}

mnStatus mnSolid_SetLoad(mnSolidId solid, mnVec3 force, mnVec3 torque) {
  return onItem(solid,
                [&](World& world, Id<Solid> id) { world.setBodyLoad(id, fromC(force), fromC(torque)); });
}

mnStatus mnSolid_SetHostState(mnSolidId solid, const mnBodyState* state) {
  return onItem(solid, [&](World& world, Id<Solid> id) {
    world.setHostState(id, std::bit_cast<BodyState>(required(state, "state")));
  });
}

mnStatus mnSolid_TakeImpulse(mnSolidId solid, mnImpulse* impulse) {
  return onItem(solid, [&](World& world, Id<Solid> id) {
    mnImpulse& taken = required(impulse, "impulse");
    taken = std::bit_cast<mnImpulse>(world.takeImpulse(id));
  });
}

mnEmitterDef mnDefaultEmitterDef() {
  return {.cookie = cookie, .isOn = 1, .direction = {0, -1, 0}, .radius = 0.05, .speed = 1};
}

mnStatus mnCreateEmitter(mnWorldId world, const mnEmitterDef* def, mnEmitterId* emitter) {
  return create(world, def, emitter);
}
mnStatus mnDestroyEmitter(mnEmitterId emitter) { return destroy(emitter); }

mnStatus mnEmitter_Set(mnEmitterId emitter, const mnEmitterDef* def) {
  return onItem(emitter, [&](World& world, Id<Emitter> id) {
    world.set(id, itemOf(def));
    world.setEmitterOn(id, def->isOn != 0);
  });
}

mnStatus mnCreateDrain(mnWorldId world, const mnShape* shape, mnDrainId* drain) {
  return create(world, shape, drain);
}
mnStatus mnDestroyDrain(mnDrainId drain) { return destroy(drain); }

mnStatus mnDrain_Set(mnDrainId drain, const mnShape* shape) {
  return onItem(drain, [&](World& world, Id<Drain> id) { world.set(id, itemOf(shape)); });
}

mnForceDef mnDefaultForceDef() {
  return {.cookie = cookie,
          .kind = mn_uniformForce,
          .shape = mnMakeBox({}, {1, 1, 1}),
          .direction = {0, 1, 0},
          .strength = 1};
}

mnStatus mnCreateForce(mnWorldId world, const mnForceDef* def, mnForceId* force) {
  return create(world, def, force);
}
mnStatus mnDestroyForce(mnForceId force) { return destroy(force); }

mnStatus mnForce_Set(mnForceId force, const mnForceDef* def) {
  return onItem(force, [&](World& world, Id<Force> id) { world.set(id, itemOf(def)); });
}
