#include "device/cpu/worker_pool.h"

#include <gmock/gmock.h>

#include <numeric>
#include <stdexcept>
#include <thread>

namespace meniscus::test {
namespace {

constexpr uint slowItem = 1'000'000;

TEST(WorkerPools, EachLoopSeesAllThatTheLastOneWrote) {
  for (const uint members : {2, 3, 9}) {
    WorkerPool pool(members);
    const WithWorkerPool with(&pool);
    std::vector<uint> before(997);
    std::iota(before.begin(), before.end(), 0);
    std::vector<uint> after(before.size());
    for (int loop = 0; loop < 2000; ++loop) {
      parallelRanges(before.size(), 100, [&](uint begin, uint end) {
        for (uint i = begin; i < end; ++i) after[i] = before[before.size() - 1 - i] + 1;
      });
      std::swap(before, after);
    }
    std::iota(after.begin(), after.end(), 2000);
    EXPECT_EQ(before, after) << members;
  }
}

TEST(WorkerPools, AHelperTakesPartAndItsFailureReachesTheCaller) {
  WorkerPool pool(2);
  const WithWorkerPool with(&pool);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> hasHelped = false;
  const auto failAsHelper = [&](uint, uint) {
    if (std::this_thread::get_id() == caller) return hasHelped.wait(false);
    hasHelped = true;
    hasHelped.notify_all();
    throw std::length_error("from a helper");
  };
  EXPECT_THROW(parallelRanges(2, slowItem, failAsHelper), std::length_error);
  EXPECT_NO_THROW(parallelRanges(2, slowItem, [](uint, uint) {}));
}

TEST(WorkerPools, LoopsNest) {
  WorkerPool pool(3);
  const WithWorkerPool with(&pool);
  std::atomic<uint> items = 0;
  parallelRanges(20, slowItem, [&](uint begin, uint end) {
    for (uint i = begin; i < end; ++i)
      parallelRanges(30, slowItem, [&](uint low, uint high) { items += high - low; });
  });
  EXPECT_EQ(items, 600u);
}

}  // namespace
}  // namespace meniscus::test
