// A world in a host's frame: its physics, its threads, its memory and its time.
#include <atomic>
#include <filesystem>
#include <thread>

#include "live/pools.h"

namespace meniscus::test {
namespace {

constexpr double gravity = 9.81;

/// A host's body that only heaves, over a floor of the host's.
struct Heaver {
  Heaver(World& pool, const Shape& shape, double kilograms)
      : world(&pool),
        id(pool.add(Solid{.shape = shape, .mass = kilograms, .hosted = true})),
        mass(kilograms),
        state{shape.position} {}

  Tick tick(double duration, double budget = noBudget) {
    world->setHostState(id, state);
    const Tick made = world->tick(duration, budget);
    lift = world->takeImpulse(id).linear.y / duration;
    state.velocity.y = std::max(state.velocity.y + (lift / mass - gravity) * duration,
                                (lowest - state.position.y) / duration);
    state.position.y += state.velocity.y * duration;
    return made;
  }

  World* world;
  Id<Solid> id;
  double mass;
  BodyState state;
  double lowest = -1;
  double lift = 0;
};

TEST(Tick, HoweverShortLeavesAPoolStill) {
  for (const double duration : {1e-300, 1e-30, 1e-13, 2e-12, 1e-9, 1e-6}) {
    World world(pool(), onCpu);
    for (int round = 0; round < 2; ++round) {
      world.tick(duration);
      EXPECT_LT(play(world, 2 * frame), 0.01) << duration;
    }
  }
}

TEST(HostedBody, FloatsAtItsDraughtHoweverLightAndAtAnyFrameRate) {
  for (const auto& [density, duration] : {std::pair(10.0, frame), {200, 1.0 / 25}, {600, 1.0 / 90}}) {
    World world(calmPool(), onCpu);
    Heaver raft(world, raftAt(heightAfloat(density) - 0.01), massOfRaft(density));
    while (world.time() < 1.2) raft.tick(duration);
    while (world.time() < 1.5) {
      raft.tick(duration);
      ASSERT_NEAR(raft.state.position.y, heightAfloat(density), 0.004) << density;
    }
  }
}

TEST(HostedBody, BobsAsAFreeBodyDoes) {
  World hosted(pool(), onCpu);
  Heaver raft(hosted, raftAt(0.31), massOfRaft(300));
  World own(pool(), onCpu);
  const Id<Solid> id = own.add(Solid{.shape = raftAt(0.31), .mass = massOfRaft(300)});
  double lowest = 1;
  while (own.tick(frame), raft.tick(frame), own.time() < 0.8) {
    ASSERT_NEAR(raft.state.position.y, own.bodyState(id).position.y, 0.005);
    lowest = std::min(lowest, raft.state.position.y);
  }
  EXPECT_LT(lowest, heightAfloat(300) - 0.01);
}

TEST(HostedBody, RestingOnTheHostsFloorItIsLiftedByWhatItDisplaces) {
  World world(pool(), onCpu);
  Heaver stone(world, sphereAt({0.4, 0.12, 0.24}, 0.09), 10);
  stone.lowest = 0.12;
  while (world.time() < 0.5) stone.tick(frame);
  EXPECT_NEAR(stone.lift / (998.2 * gravity * 4 / 3 * std::numbers::pi * std::pow(0.09, 3)), 1, 0.05);
}

TEST(HostedBody, ATiltedRaftIsTurnedBackLevel) {
  World world(pool(), onCpu);
  const Id<Solid> id = world.add(
      Solid{.shape = {.position = {0.4, 0.24, 0.24}, .rotation = {0, 0, 10}, .size = {0.4, 0.12, 0.3}},
            .density = 500,
            .hosted = true});
  const BodyState held = world.bodyState(id);
  for (int i = 0; i < 60; ++i) {
    world.takeImpulse(id);
    world.setHostState(id, held);
    world.tick(frame);
  }
  // ρ g (I - V BG) sin θ, with I the waterplane's second moment; the level has risen to a draught of 0.08 m.
  const double moment = 998.2 * gravity * (0.3 * std::pow(0.4, 3) / 12 - 0.4 * 0.3 * 0.08 * 0.02) *
                        std::sin(std::numbers::pi / 18);
  EXPECT_NEAR(-world.takeImpulse(id).angular.z / frame / moment, 1, 0.15);
}

TEST(Budget, WithNoneToSpareATickMakesOneStepOfTheUsualLength) {
  World hurried(damScene(0.1), onCpu);
  World patient(damScene(0.1), onCpu);
  const Tick made = hurried.tick(0.1, 0);
  EXPECT_EQ(made.steps, 1);
  EXPECT_DOUBLE_EQ(made.simulated, 0.02);
  patient.stepToward(0.1);
  EXPECT_EQ(hurried.stateHash(), patient.stateHash());
  EXPECT_EQ(patient.tick(0.1).simulated, 0.1);
}

TEST(Budget, InSlowMotionAHostedBodyStillFloats) {
  World world(calmPool(), onCpu);
  Heaver raft(world, raftAt(0.28), massOfRaft(400));
  while (world.time() < 1.5) ASSERT_LT(raft.tick(1.0 / 30, 0).simulated, 0.02);
  EXPECT_NEAR(raft.state.position.y, heightAfloat(400), 0.004);
}

Scene sleepyPool() {
  Scene scene = pool();
  scene.time.sleeps = true;
  return scene;
}

void playUntilAsleep(World& world, double mostSeconds) {
  const double end = world.time() + mostSeconds;
  while (!world.tick(frame).isAsleep) ASSERT_LT(world.time(), end);
}

TEST(Sleep, AStillPoolMakesNoStepsUntilSomethingStirsIt) {
  Scene scene = sleepyPool();
  scene.emitters = {{.position = {0.4, 0.5, 0.24}, .radius = 0.06, .start = 20.01, .stop = 20.31}};
  scene.solids = {{.shape = sphereAt({-3, 0.2, 0.24}, 0.1), .keyframes = {{0}, {15, Vec3{-2, 0.2, 0.24}}}}};
  World world(scene, onCpu);
  playUntilAsleep(world, 2);
  const std::uint64_t steps = world.steps();
  world.advanceTo(19.5);
  EXPECT_EQ(world.steps(), steps);
  EXPECT_NEAR(world.bodyState(world.ids<Solid>()[0]).position.x, -2, 1e-9);
  world.advanceTo(20.5);
  EXPECT_NEAR(world.counters().emitted / (std::numbers::pi * 0.06 * 0.06 * 0.3), 1, 0.005);
}

TEST(Sleep, ASeicheDoesNotFallAsleepAtItsTurningPoints) {
  World world(sleepyPool(), onCpu);
  world.setGravity({0.3, -gravity, 0});
  play(world, 0.5);
  world.setGravity({0, -gravity, 0});
  for (int i = 0; i < 150; ++i) ASSERT_FALSE(world.tick(frame).isAsleep);
}

TEST(Sleep, ItWakesForAFallingBodyAndSleepsAgainWithThatAfloat) {
  Scene scene = calmPool();
  scene.time.sleeps = true;
  World world(scene, onCpu);
  Heaver raft(world, raftAt(0.6), massOfRaft(400));
  raft.lowest = 0.6;
  while (!raft.tick(frame).isAsleep) ASSERT_LT(world.time(), 2);
  raft.lowest = -1;
  while (raft.state.position.y > 0.3) raft.tick(frame);
  EXPECT_FALSE(world.counters().isAsleep);
  while (!raft.tick(frame).isAsleep) ASSERT_LT(world.time(), 15);
  const double height = raft.state.position.y;
  for (int i = 0; i < 600; ++i) ASSERT_TRUE(raft.tick(frame).isAsleep);
  EXPECT_NEAR(raft.state.position.y, height, 1e-3);
  EXPECT_NEAR(height, heightAfloat(400), 0.004);
}

/// Each task gets a thread, and memory comes from malloc. Both are counted.
struct Host {
  DeviceOptions options(int threads) {
    const auto enqueue = [](void (*task)(void*), void* data, void* user) -> void* {
      ++static_cast<Host*>(user)->enqueued;
      return new std::thread(task, data);
    };
    const auto finish = [](void* handle, void* user) {
      std::unique_ptr<std::thread>(static_cast<std::thread*>(handle))->join();
      ++static_cast<Host*>(user)->finished;
    };
    const auto allocate = [](std::size_t size, void* user) {
      Host& host = *static_cast<Host*>(user);
      return host.bytes + size > host.mostBytes ? nullptr : (host.bytes += size, std::malloc(size));
    };
    const auto release = [](void* memory, std::size_t size, void* user) {
      static_cast<Host*>(user)->bytes -= size;
      std::free(memory);
    };
    return {.kind = DeviceKind::cpu,
            .threads = threads,
            .tasks = {enqueue, finish, this},
            .allocator = {allocate, release, this}};
  }

  std::atomic<int> enqueued = 0;
  std::atomic<int> finished = 0;
  std::atomic<std::size_t> bytes = 0;
  std::size_t mostBytes = ~0u;
};

TEST(HostCallbacks, ThreadedTicksInItsTasksAndMemoryGiveTheSameBitsAndLeaveNothing) {
  World plain(damScene(0.08), onCpu);
  play(plain, 0.1);
  Host host;
  {
    World world(damScene(0.08), host.options(3));
    for (int i = 0; i < 6; ++i) {
      world.beginTick(frame);
      EXPECT_THROW(world.time(), BusyError);
      EXPECT_THROW(world.beginTick(frame), BusyError);
      while (!world.isTickDone()) std::this_thread::yield();
      EXPECT_EQ(world.endTick().steps, 1);
      EXPECT_EQ(host.finished, host.enqueued);
    }
    EXPECT_THROW(world.endTick(), InputError);
    EXPECT_EQ(world.stateHash(), plain.stateHash());
    EXPECT_GT(host.enqueued, 6);
    EXPECT_GT(host.bytes, 40 * plain.counters().particles);
    world.beginTick(frame);
  }
  EXPECT_EQ(host.finished, host.enqueued);
  EXPECT_EQ(host.bytes, 0);
  host.mostBytes = 100'000;
  EXPECT_ANY_THROW(World(damScene(0.08), host.options(1)));
  EXPECT_EQ(host.bytes, 0);
}

TEST(HostCallbacks, WithOneThreadNoOtherStartsEvenForAMesh) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
#ifndef __linux__
  GTEST_SKIP() << "threads are counted in /proc";
#endif
  const auto before = threads();
  World world(pool(), onCpu);
  world.add(Solid{
      .shape = {.kind = ShapeKind::mesh, .position = {0.4, 0.3, 0.24}, .mesh = cubeMesh(), .scale = 0.2},
      .density = 500});
  play(world, 0.05);
  EXPECT_GT(world.geometry().triangles.count, 0);
  EXPECT_EQ(threads(), before);
}

}  // namespace
}  // namespace meniscus::test
