#include <meniscus/meniscus.h>

#include <functional>
#include <map>
#include <random>

#include "live/pools.h"

namespace meniscus::test {
namespace {

using testing::HasSubstr;

/// A change to any of these needs a new MN_ABI_VERSION.
TEST(CApi, LayoutsAreThoseOfVersionOne) {
  EXPECT_EQ(mnGetAbiVersion(), 1);
  EXPECT_THAT((std::array{sizeof(mnShape), sizeof(mnMeshDef), sizeof(mnWorldDef), sizeof(mnTick),
                          sizeof(mnSolidDef), sizeof(mnBodyState), sizeof(mnEmitterDef), sizeof(mnForceDef)}),
              testing::ElementsAre(128, 40, 232, 24, 216, 104, 80, 168));
  EXPECT_THAT((std::array{sizeof(mnSample), sizeof(mnRay), sizeof(mnRayHit), sizeof(mnCounters),
                          sizeof(mnFields), sizeof(mnGeometry), sizeof(mnPictureDef), sizeof(mnPicture)}),
              testing::ElementsAre(64, 64, 80, 80, 64, 312, 88, 144));
  EXPECT_THAT((std::array{offsetof(mnShape, kind), offsetof(mnWorldDef, cell), offsetof(mnWorldDef, gpu),
                          offsetof(mnSolidDef, mass)}),
              testing::ElementsAre(120, 56, 192, 144));
}

TEST(CApi, EachKindOfErrorHasItsStatusAndSaysWhy) {
  mnWorldId world{};
  mnWorldDef def{};
  EXPECT_EQ(mnCreateWorld(&def, &world), mn_badInput);
  EXPECT_THAT(mnGetMessage(), HasSubstr("mnDefault"));
  def = mnDefaultWorldDef();
  def.cell = -1;
  EXPECT_EQ(mnCreateWorld(&def, &world), mn_badInput);
  EXPECT_THAT(mnGetMessage(), HasSubstr("domain.cell"));
  def = mnDefaultWorldDef();
  def.device = mn_hostGpu;
  EXPECT_EQ(mnCreateWorld(&def, &world), mn_badInput);
  EXPECT_EQ(mnWorld_Tick(world, frame, MN_NO_BUDGET, nullptr), mn_staleId);

  def = mnDefaultWorldDef();
  ASSERT_EQ(mnCreateWorld(&def, &world), mn_ok);
  ASSERT_EQ(mnWorld_BeginTick(world, frame, MN_NO_BUDGET), mn_ok);
  EXPECT_EQ(mnWorld_SetGravity(world, {}), mn_busy);
  EXPECT_EQ(mnDestroyWorld(world), mn_ok);
  mnWorldId next{};
  ASSERT_EQ(mnCreateWorld(&def, &next), mn_ok);
  EXPECT_EQ(next.index, world.index);
  EXPECT_EQ(mnDestroyWorld(world), mn_staleId);
  EXPECT_EQ(mnDestroyWorld(next), mn_ok);
}

TEST(CApi, AWorldThatSqueezesSealedLiquidFailsUntilItIsRestored) {
  mnWorldDef def = mnDefaultWorldDef();
  def.size = {0.4, 0.4, 0.4};
  def.cell = 0.05;
  mnWorldId world{};
  ASSERT_EQ(mnCreateWorld(&def, &world), mn_ok);
  mnSolidDef lid = mnDefaultSolidDef();
  lid.shape = mnMakeBox({0.2, 0.7, 0.2}, {1, 1, 1});
  mnSolidId piston{};
  mnSnapshotId before{};
  const mnShape all = mnMakeBox({}, {1, 1, 1});
  ASSERT_EQ(mnCreateSolid(world, &lid, &piston), mn_ok);
  ASSERT_EQ(mnWorld_AddLiquid(world, &all, {}, nullptr), mn_ok);
  ASSERT_EQ(mnWorld_Save(world, &before), mn_ok);
  ASSERT_EQ(mnSolid_SetVelocity(piston, {0, -0.3, 0}, {}), mn_ok);
  EXPECT_EQ(mnWorld_Tick(world, 0.5, MN_NO_BUDGET, nullptr), mn_simulationError);
  EXPECT_EQ(mnDestroySolid(piston), mn_simulationError);
  EXPECT_EQ(mnWorld_Restore(world, before), mn_ok);
  EXPECT_EQ(mnWorld_Tick(world, 0.1, MN_NO_BUDGET, nullptr), mn_ok);
  EXPECT_EQ(mnDestroySnapshot(before), mn_ok);
  EXPECT_EQ(mnDestroyWorld(world), mn_ok);
}

TEST(CApi, MemoryMayRunOutAtAnyAllocationAndAllComesBack) {
  struct Heap {
    int allowed;
    std::size_t lent = 0;
  };
  mnWorldDef def = mnDefaultWorldDef();
  def.cell = 0.1;
  def.allocator.allocate = [](size_t bytes, void* user) {
    Heap& heap = *static_cast<Heap*>(user);
    return heap.allowed-- <= 0 ? nullptr : (heap.lent += bytes, std::malloc(bytes));
  };
  def.allocator.free = [](void* memory, size_t bytes, void* user) {
    static_cast<Heap*>(user)->lent -= bytes;
    std::free(memory);
  };
  const mnShape water = mnMakeBox({}, {1, 1, 1});
  mnSolidDef ball = mnDefaultSolidDef();
  ball.type = mn_freeBody;
  ball.shape = mnMakeSphere({0.3, 0.4, 0.3}, 0.2);
  mnStatus status = mn_outOfMemory;
  int tries = 0;
  for (; status == mn_outOfMemory; ++tries) {
    Heap heap{7 * tries};
    def.allocator.user = &heap;
    mnWorldId world{};
    mnSolidId solid{};
    mnGeometry geometry{};
    if (mnCreateWorld(&def, &world) == mn_ok) {
      mnWorld_AddLiquid(world, &water, {}, nullptr);
      mnCreateSolid(world, &ball, &solid);
      mnWorld_Tick(world, frame, MN_NO_BUDGET, nullptr);
      status = mnWorld_GetGeometry(world, mn_wantMesh, nullptr, &geometry);
      mnDestroyWorld(world);
    }
    ASSERT_EQ(heap.lent, 0);
    ASSERT_LT(tries, 500);
  }
  EXPECT_EQ(status, mn_ok) << mnGetMessage();
  EXPECT_GT(tries, 10);
}

/// Makes calls at random. Ids are drawn from all that were ever given, and now and then a value or a pointer
/// is wrong.
class Player {
 public:
  explicit Player(unsigned seed) : random_(seed) {
    mnWorldDef def = mnDefaultWorldDef();
    def.size = {0.6, 0.6, 0.5};
    def.cell = 0.05;
    def.openSides = seed % 3 == 0 ? mn_plusX : 0;
    def.whitewaterCapacity = seed % 4 == 1 ? 500 : 0;
    def.threads = 1 + int(seed % 5 == 2);
    EXPECT_EQ(mnCreateWorld(&def, &world_), mn_ok);
    const mnShape water = mnMakeBox({0.3, 0.1, 0.25}, {0.6, 0.2, 0.5});
    EXPECT_EQ(mnWorld_AddLiquid(world_, &water, {}, nullptr), mn_ok);
  }
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player() {
    for (const mnMeshId mesh : meshes_) mnDestroyMesh(mesh);
    for (const mnSnapshotId snapshot : snapshots_) mnDestroySnapshot(snapshot);
    EXPECT_EQ(mnDestroyWorld(world_), mn_ok);
  }

  mnWorldId world() const { return world_; }

  mnStatus call() {
    const int choice = int(random_() % 40);
    return choice < 14 ? onSolids(choice) : choice < 23 ? onSources(choice - 14) : onWorld(choice - 23);
  }

 private:
  bool oneIn(unsigned count) { return random_() % count == 0; }
  double number(double low, double high) {
    const std::array wrong{0.0, -1.0, double(NAN), double(INFINITY), 1e300, -1e12, 1e-300};
    return oneIn(60) ? wrong[random_() % wrong.size()] : low + (high - low) * double(random_() % 33) / 32;
  }
  int32_t kind(int32_t count) { return oneIn(30) ? int32_t(random_()) : int32_t(random_() % count); }
  mnVec3 vector(double low, double high) { return {number(low, high), number(low, high), number(low, high)}; }
  mnVec3 place() { return vector(-0.1, 0.7); }
  mnQuat rotation() {
    return oneIn(2) ? mnQuat{0, 0, 0, 1} : mnQuat{number(-1, 1), number(-1, 1), number(-1, 1), number(-1, 1)};
  }
  template <class T>
  T* maybe(T&& value) {
    return oneIn(40) ? nullptr : &value;
  }  // NOLINT(bugprone-move-forwarding-reference)
  template <class T>
  T* maybe(T& value) {
    return oneIn(40) ? nullptr : &value;
  }
  template <class CId>
  CId any(const std::vector<CId>& ids) {
    CId id = ids.empty() ? CId{} : ids[ids.size() - 1 - random_() % std::min<std::size_t>(ids.size(), 4)];
    if (oneIn(30)) id.index = random_();
    return id;
  }

  mnShape shape() {
    mnShape made{place(),
                 rotation(),
                 vector(0.02, 0.35),
                 number(0.03, 0.18),
                 number(0.05, 0.3),
                 oneIn(8) ? 0.02 : 0,
                 0.2,
                 any(meshes_),
                 kind(6)};
    if (made.kind == mn_plane && !oneIn(4)) made.kind = mn_box;
    return made;
  }
  mnSolidDef solid() {
    mnSolidDef def = mnDefaultSolidDef();
    def.type = kind(4);
    def.shape = shape();
    def.density = number(20, 3000);
    return def;
  }
  mnEmitterDef emitter() {
    return {mnDefaultEmitterDef().cookie, kind(3), place(), vector(-1, 1), number(0.03, 0.1), number(0, 2)};
  }
  mnForceDef force() { return {mnDefaultForceDef().cookie, kind(6), shape(), vector(-1, 1), number(0, 10)}; }

  mnStatus onSolids(int choice) {
    const mnSolidId id = any(solids_);
    switch (choice) {
      case 0:
      case 1:
      case 2:
        return mnCreateSolid(world_, maybe(solid()), maybe(solids_.emplace_back()));
      case 3:
      case 4:
        return mnDestroySolid(id);
      case 5:
        return mnSolid_Set(id, maybe(solid()));
      case 6:
        return mnSolid_Teleport(id, place(), rotation());
      case 7:
        return mnSolid_MoveTo(id, place(), rotation(), number(0.2, 1));
      case 8:
        return mnSolid_SetVelocity(id, vector(-1, 1), vector(-3, 3));
      case 9:
        return mnSolid_SetLoad(id, vector(-1, 1), vector(-0.001, 0.001));
      case 10:
        return mnSolid_SetHostState(id,
                                    maybe(mnBodyState{place(), rotation(), vector(-1, 1), vector(-3, 3)}));
      case 11:
        return mnSolid_TakeImpulse(id, maybe(mnImpulse{}));
      case 12:
        return oneIn(3) ? mnDestroyMesh(any(meshes_)) : mnSolid_GetState(id, maybe(mnBodyState{}));
      default: {
        Mesh cube = *cubeMesh();
        cube.vertices[0][0] = float(number(-0.5, -0.4));
        if (oneIn(8)) cube.triangles[0][0] = random_();
        return mnCreateMesh(maybe(mnMeshDef{cube.vertices[0].data(), cube.triangles[0].data(), "junk",
                                            oneIn(8) ? 4u : 0, 8, 12}),
                            maybe(meshes_.emplace_back()));
      }
    }
  }

  mnStatus onSources(int choice) {
    switch (choice) {
      case 0:
        return mnCreateEmitter(world_, maybe(emitter()), maybe(emitters_.emplace_back()));
      case 1:
        return mnEmitter_Set(any(emitters_), maybe(emitter()));
      case 2:
        return mnDestroyEmitter(any(emitters_));
      case 3:
        return mnCreateDrain(world_, maybe(shape()), maybe(drains_.emplace_back()));
      case 4:
        return mnDrain_Set(any(drains_), maybe(shape()));
      case 5:
        return mnDestroyDrain(any(drains_));
      case 6:
        return mnCreateForce(world_, maybe(force()), maybe(forces_.emplace_back()));
      case 7:
        return mnForce_Set(any(forces_), maybe(force()));
      default:
        return mnDestroyForce(any(forces_));
    }
  }

  mnStatus onWorld(int choice) {
    switch (choice) {
      case 0:
      case 1:
        return mnWorld_AddLiquid(world_, maybe(shape()), vector(-1, 1), nullptr);
      case 2:
        return mnWorld_RemoveLiquid(world_, maybe(shape()), maybe(0.0));
      case 3:
        return mnWorld_SetGravity(world_, oneIn(4) ? mnVec3{} : vector(-10, 5));
      case 4:
        return mnWorld_SetLiquid(world_, maybe(mnLiquid{number(500, 2000), oneIn(3) ? number(0, 0.1) : 1e-6,
                                                        oneIn(3) ? number(0, 5) : 0.07, number(30, 150)}));
      case 5:
        return mnWorld_Save(world_, maybe(snapshots_.emplace_back()));
      case 6:
        return oneIn(4) ? mnDestroySnapshot(any(snapshots_)) : mnWorld_Restore(world_, any(snapshots_));
      case 7:
        return oneIn(2) ? mnWorld_Sample(world_, maybe(place()), 1, maybe(mnSample{}))
                        : mnWorld_CastRays(world_, maybe(mnRay{place(), vector(-1, 1), number(0, 2)}), 1,
                                           maybe(mnRayHit{}));
      case 8:
        return mnWorld_GetGeometry(world_, kind(16), nullptr, maybe(mnGeometry{}));
      case 9:
        return oneIn(2) ? mnWorld_KeepFields(world_, kind(2)) : mnWorld_GetFields(world_, maybe(mnFields{}));
      case 10:
        return oneIn(4) ? mnWorld_BeginTick(world_, frame, 0) : mnWorld_EndTick(world_, nullptr);
      default: {
        const mnStatus status = mnWorld_Tick(world_, number(0, 0.04), MN_NO_BUDGET, maybe(mnTick{}));
        return status == mn_busy ? mnWorld_EndTick(world_, nullptr) : status;
      }
    }
  }

  std::mt19937 random_;
  mnWorldId world_{};
  std::vector<mnSolidId> solids_;
  std::vector<mnEmitterId> emitters_;
  std::vector<mnDrainId> drains_;
  std::vector<mnForceId> forces_;
  std::vector<mnMeshId> meshes_;
  std::vector<mnSnapshotId> snapshots_;
};

TEST(CApi, RandomCallsGiveErrorsAndNeverUnbalanceTheLedger) {
  std::map<mnStatus, int> statuses;
  for (unsigned seed = 0; seed < quickOrFull(6u, 300u); ++seed) {
    Player player(seed);
    for (int call = 0; call < 250; ++call) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", call " << call);
      const mnStatus status = player.call();
      ++statuses[status];
      if (status == mn_simulationError) {
        EXPECT_THAT(mnGetMessage(), HasSubstr("squeezes sealed liquid"));
        break;
      }
      ASSERT_LE(status, mn_busy) << mnGetMessage();
      mnCounters counters{};
      if (mnWorld_GetCounters(player.world(), &counters) == mn_busy) continue;
      ASSERT_NEAR(counters.added - counters.gone, counters.stored, 1e-12);
    }
  }
  EXPECT_GT(statuses[mn_ok], statuses[mn_badInput] + statuses[mn_staleId]);
  for (const mnStatus status : {mn_badInput, mn_staleId, mn_busy}) EXPECT_GT(statuses[status], 5);
  for (const auto& [status, count] : statuses) RecordProperty("status " + std::to_string(status), count);
}

}  // namespace
}  // namespace meniscus::test
