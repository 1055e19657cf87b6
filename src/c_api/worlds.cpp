// The C API's worlds, their ticks and their snapshots.
#include "c_api/calls.h"

using namespace meniscus;

namespace {

Registry<mnSnapshotId, Snapshot>& snapshots() {
  static Registry<mnSnapshotId, Snapshot> registry("snapshot");
  return registry;
}

Liquid liquidOf(const mnLiquid& given) {
  return {.density = given.density,
          .viscosity = given.viscosity,
          .surfaceTension = given.surfaceTension,
          .contactAngle = given.contactAngle};
}

Scene sceneOf(const mnWorldDef& def) {
  Scene scene{.domain = {.size = fromC(def.size),
                         .cell = def.cell,
                         .gravity = fromC(def.gravity),
                         .origin = fromC(def.origin)},
              .time = {.duration = 1, .fps = 60, .sleeps = def.sleeps != 0},
              .liquid = liquidOf(def.liquid),
              .surface = {.wetness = 0}};
  if (def.openSides >= 2 * mn_plusZ) throw InputError("openSides has a bit that is no side's");
  for (int side = 0; side < 6; ++side) {
    if ((def.openSides >> side & 1) != 0) scene.domain.open.push_back(Side(side));
  }
  if (def.longestStep != 0) scene.time.step = def.longestStep;
  if (def.whitewaterCapacity != 0) scene.whitewater = {.enabled = true, .capacity = def.whitewaterCapacity};
  return scene;
}

DeviceOptions optionsOf(const mnWorldDef& def) {
  DeviceOptions options{
      .kind = enumOf<int>(def.device, mn_hostGpu, "device") == mn_cpu ? DeviceKind::cpu : DeviceKind::vulkan,
      .threads = def.threads,
      .tasks = {def.tasks.enqueue, def.tasks.finish, def.tasks.user},
      .allocator = {def.allocator.allocate, def.allocator.free, def.allocator.user}};
  if (def.device == mn_hostGpu)
    options.gpu = {def.gpu.instance, def.gpu.physicalDevice, def.gpu.device, def.gpu.queue,
                   def.gpu.queueFamily};
  return options;
}

void give(const Tick& made, mnTick* tick) {
  if (tick != nullptr) *tick = {made.simulated, made.seconds, made.steps, made.isAsleep};
}

}  // namespace

mnWorldDef mnDefaultWorldDef() {
  const Liquid water;
  return {.cookie = cookie,
          .size = {1, 1, 1},
          .cell = 0.025,
          .gravity = toC(Domain().gravity),
          .liquid = {water.density, water.viscosity, water.surfaceTension, water.contactAngle},
          .sleeps = 1,
          .device = mn_cpu,
          .threads = 1};
}

mnStatus mnCreateWorld(const mnWorldDef* def, mnWorldId* world) {
  return guarded([&] {
    mnWorldId& id = required(world, "world");
    const Scene scene = sceneOf(definition(def));
    id = worlds().add(std::make_shared<CWorld>(CWorld{World(scene, optionsOf(*def))}));
  });
}

mnStatus mnDestroyWorld(mnWorldId world) {
  return guarded([&] { worlds().take(world); });
}

mnStatus mnWorld_SetGravity(mnWorldId world, mnVec3 gravity) {
  return inWorld(world, [&](World& own) { own.setGravity(fromC(gravity)); });
}

mnStatus mnWorld_SetLiquid(mnWorldId world, const mnLiquid* liquid) {
  return inWorld(world, [&](World& own) { own.setLiquid(liquidOf(required(liquid, "liquid"))); });
}

mnStatus mnWorld_Tick(mnWorldId world, double duration, double budget, mnTick* tick) {
  return inWorld(world, [&](World& own) { give(own.tick(duration, budget), tick); });
}

mnStatus mnWorld_BeginTick(mnWorldId world, double duration, double budget) {
  return inWorld(world, [&](World& own) { own.beginTick(duration, budget); });
}

mnStatus mnWorld_IsTickDone(mnWorldId world, int32_t* isDone) {
  return inWorld(world, [&](World& own) { required(isDone, "isDone") = own.isTickDone(); });
}

mnStatus mnWorld_EndTick(mnWorldId world, mnTick* tick) {
  return inWorld(world, [&](World& own) { give(own.endTick(), tick); });
}

mnStatus mnWorld_Save(mnWorldId world, mnSnapshotId* snapshot) {
  return inWorld(world, [&](World& own) {
    mnSnapshotId& id = required(snapshot, "snapshot");
    id = snapshots().add(std::make_shared<Snapshot>(own.save()));
  });
}

mnStatus mnWorld_Restore(mnWorldId world, mnSnapshotId snapshot) {
  return inEntry(
      world, [&](CWorld& entry) { entry.world.restore(*snapshots().get(snapshot)); }, mn_simulationError);
}

mnStatus mnDestroySnapshot(mnSnapshotId snapshot) {
  return guarded([&] { snapshots().take(snapshot); });
}
