// What a live world holds: its items and its liquid, and snapshots of it all.
#include "core/vectors.h"
#include "scene/moved_scene.h"
#include "scene/shape_checks.h"
#include "sim/saved_state.h"
#include "sim/world_state.h"

namespace meniscus {

struct SavedWorld {
  std::uint32_t world;
  std::uint32_t edition;
  Scene scene;
  SceneIds ids;
  LiquidHistory history;
  std::vector<CompiledJoint> joints;
  std::vector<AttributeDeclaration> attributes;
  Record record;
};

namespace {

/// A copy of a world's scene and ids, to be changed and then put in their place.
struct Draft {
  explicit Draft(WorldState& state) : world(&state), scene(state.compiled.givenScene()), ids(state.ids) {
    state.requireAlone("be edited");
  }

  /// If it throws InputError, the world is as it was.
  void commit(bool reachesBodies);

  WorldState* world;
  Scene scene;
  SceneIds ids;
};

SceneEdit editOf(const WorldState& world, Scene scene, const SceneIds& ids, const LiquidHistory& history) {
  return {std::move(scene), history, ids.originsIn<Solid>(world.ids), ids.originsIn<Emitter>(world.ids)};
}

void noteEdit(WorldState& world, bool reachesBodies) {
  world.edition = nextGeneration();
  world.instruments.forgetPressure();
  world.noteChange();
  if (reachesBodies) ++world.rebuilds;
}

void Draft::commit(bool reachesBodies) {
  validate(scene);
  std::ranges::stable_partition(ids.of<Solid>(), [&, unsorted = ids](Id<Solid> id) {
    return scene.solids[unsorted.placeOf(id)].shape.kind != ShapeKind::plane;
  });
  SceneEdit edit = editOf(*world, withPlanesLast(scene), ids, world->compiled.history());
  edit.history.noteSourcesOf(scene);
  edit.reachesBodies = reachesBodies;
  const double viscosity = world->compiled.scene().liquid.viscosity;
  world->simulation.edit(edit);
  if (scene.liquid.viscosity != viscosity) world->surface.reset();  // Its smoothing goes by that.
  world->ids = ids;
  noteEdit(*world, reachesBodies);
}

/// A fixed solid has only the pose that its scene gives, so one that stops moving is given its present one.
void keepPose(WorldState& world, uint place, Solid& next) {
  const Solid& last = world.compiled.givenScene().solids[place];
  if (!isMoving(last) || isMoving(next) || toVector(next.shape.position) != toVector(last.shape.position) ||
      toVector(next.shape.rotation) != toVector(last.shape.rotation))
    return;
  const Pose pose = world.compiled.bodies().stateOf(place).first;
  next.shape.position = toPublic(pose.position * world.compiled.cell() + world.compiled.zero());
  next.shape.rotation = toPublic(degreesOf(pose.worldFromShape));
}

}  // namespace

template <class Item>
Id<Item> World::add(const Item& item) {
  Draft draft(idle());
  itemsOf<Item>(draft.scene).push_back(item);
  const Id<Item> id = draft.ids.add<Item>();
  draft.commit(std::is_same_v<Item, Solid>);
  return id;
}

template <class Item>
void World::remove(Id<Item> id) {
  Draft draft(idle());
  const unsigned place = draft.ids.placeOf(id);
  std::vector<Item>& items = itemsOf<Item>(draft.scene);
  if constexpr (std::is_same_v<Item, Solid>) {
    const std::string& name = items[place].name;
    std::erase_if(draft.scene.joints, [&](const Joint& joint) {
      return !name.empty() && (joint.solid == name || joint.other == name);
    });
  }
  items.erase(items.begin() + place);
  std::erase(draft.ids.of<Item>(), id);
  draft.commit(std::is_same_v<Item, Solid>);
}

template <class Item>
void World::set(Id<Item> id, const Item& item) {
  Draft draft(idle());
  const unsigned place = draft.ids.placeOf(id);
  Item& next = itemsOf<Item>(draft.scene)[place] = item;
  if constexpr (std::is_same_v<Item, Solid>) keepPose(*state_, place, next);
  draft.commit(std::is_same_v<Item, Solid>);
}

template <class Item>
Item World::get(Id<Item> id) const {
  return itemsOf<Item>(scene())[idle().ids.placeOf(id)];
}

template <class Item>
std::vector<Id<Item>> World::ids() const {
  return idle().ids.of<Item>();
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define EXPORT_EDITS(Item)                                      \
  template MENISCUS_API Id<Item> World::add(const Item&);       \
  template MENISCUS_API void World::remove(Id<Item>);           \
  template MENISCUS_API void World::set(Id<Item>, const Item&); \
  template MENISCUS_API Item World::get(Id<Item>) const;        \
  template MENISCUS_API std::vector<Id<Item>> World::ids() const;
// NOLINTEND(bugprone-macro-parentheses)
EXPORT_EDITS(Solid)
EXPORT_EDITS(Emitter)
EXPORT_EDITS(Drain)
EXPORT_EDITS(Force)

double World::addLiquid(const Fill& fill) {
  WorldState& state = idle();
  state.requireAlone("be edited");
  validate({.domain = scene().domain, .time = scene().time, .liquid = scene().liquid, .fills = {fill}});
  const std::uint64_t added = state.simulation.addLiquid(*state.device, fill);
  noteEdit(state, false);
  return state.compiled.cubicMetresOf(added);
}

double World::removeLiquid(const Shape& shape) {
  WorldState& state = idle();
  state.requireAlone("be edited");
  checkShape("shape", shape);
  const std::uint64_t removed = state.simulation.removeLiquid(*state.device, shape);
  state.instruments.forgetPressure();
  state.noteChange();
  return state.compiled.cubicMetresOf(removed);
}

void World::setLiquid(const Liquid& liquid) {
  Draft draft(idle());
  if (liquid.transfer != draft.scene.liquid.transfer)
    throw SceneError("liquid.transfer", "it cannot change in a running world; make a new one");
  draft.scene.liquid = liquid;
  draft.commit(true);
}

void World::setGravity(const Vec3& gravity) {
  Draft draft(idle());
  if (draft.scene.sea)
    throw SceneError("domain.gravity", "it cannot change under a sea, whose waves were made for it");
  draft.scene.domain.gravity = gravity;
  draft.commit(true);
}

const Scene& World::scene() const { return idle().compiled.givenScene(); }

Snapshot World::save() {
  const WorldState& state = idle();
  state.requireAlone("take a snapshot");
  return {std::make_shared<SavedWorld>(SavedWorld{
      state.identity, state.edition, scene(), state.ids, state.compiled.history(),
      state.compiled.bodies().joints(), state.simulation.solver.particles().attributes().declarations(),
      saveState(*this, Saved::checkpoint)})};
}

void World::restore(const Snapshot& snapshot) {
  WorldState& state = idle();
  if (!snapshot.saved || snapshot.saved->world != state.identity)
    throw InputError("that snapshot is not of this world");
  const SavedWorld& saved = *snapshot.saved;
  if (saved.edition != state.edition) {
    SceneEdit edit = editOf(state, saved.scene, saved.ids, saved.history);
    edit.joints = &saved.joints;
    state.simulation.editForRestore(edit);
    state.surface.reset();
    state.ids = saved.ids;
    state.edition = saved.edition;
    ++state.rebuilds;
  }
  state.simulation.solver.particles().setDeclarations(saved.attributes);
  restoreState(*this, saved.record);
}

}  // namespace meniscus
