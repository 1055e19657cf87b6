#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "support/every_device.h"

namespace meniscus::test {
namespace {

ON_EVERY_DEVICE(Primitives);

constexpr uint sizes[] = {0, 1, 257, 2048, 2049, 100'000, 1'200'000};
constexpr uint untouched = 0xdeadbeef;

std::vector<uint> randomBelow(uint bound, uint count, uint seed = 1) {
  std::mt19937 random(seed);
  std::vector<uint> values(count);
  for (uint& value : values) value = random() % bound;
  return values;
}

/// A count that the host knows, or with `slack`, one on the device that could have been that much greater.
class GivenCount {
 public:
  GivenCount(Device& device, uint items, uint slack)
      : counter_(device.store<uint>({items})),
        count_(slack == 0 ? Count(items) : Count(counter_, 1, items + slack)) {}
  operator Count() const { return count_; }

 private:
  Buffer<uint> counter_;
  Count count_;
};

bool scansInPlace(Device& device, std::vector<uint> values, uint slack) {
  const uint count = values.size();
  values.resize(count + 2, untouched);
  const Buffer<uint> buffer = device.store(values);
  device.scan(buffer, buffer, GivenCount(device, count, slack));
  std::exclusive_scan(values.begin(), values.end() - 1, values.begin(), 0u);
  return device.download(buffer) == values;
}

bool sortsStably(Device& device, const std::vector<uint>& keys, uint bins, uint slack) {
  std::vector<uint> order(keys.size() + 1, untouched);
  std::vector<uint> starts(bins + 2, untouched);
  const Buffer<uint> keyBuffer = device.store(keys);
  const Buffer<uint> orderBuffer = device.store(order);
  const Buffer<uint> startBuffer = device.store(starts);
  device.sort(keyBuffer, GivenCount(device, keys.size(), slack), orderBuffer, startBuffer,
              GivenCount(device, bins, slack));

  const auto keyOf = [&](uint item) { return keys[item]; };
  const std::span items(order.data(), keys.size());
  std::iota(items.begin(), items.end(), 0);
  std::ranges::stable_sort(items, {}, keyOf);
  for (uint bin = 0; bin <= bins; ++bin)
    starts[bin] = std::ranges::lower_bound(items, bin, {}, keyOf) - items.begin();
  return device.download(orderBuffer) == order && device.download(startBuffer) == starts;
}

TEST_P(Primitives, ScanGivesPrefixSumsAndTheTotal) {
  for (const uint size : sizes) {
    EXPECT_TRUE(scansInPlace(device(), randomBelow(1000, size), 0)) << size;
    EXPECT_TRUE(scansInPlace(device(), randomBelow(1000, size), 50'000)) << size;
  }
  const Buffer<uint> values = device().store<uint>({3, 0, 4});
  const Buffer<uint> sums = device().allocate<uint>(4);
  device().scan(values, sums, 3);
  EXPECT_EQ(device().download(sums), (std::vector<uint>{0, 3, 3, 7}));
  EXPECT_EQ(device().download(values), (std::vector<uint>{3, 0, 4}));
}

TEST_P(Primitives, SortIsStable) {
  for (const uint size : sizes) {
    const uint bins = size / 8 + 3;
    EXPECT_TRUE(sortsStably(device(), randomBelow(bins, size), bins, size % 2 * 5000)) << size;
  }
  EXPECT_TRUE(sortsStably(device(), {}, 0, 0));
}

TEST_P(Primitives, SortCopesWithACrowdedBin) {
  // Vulkan merges its runs in one pass, two and three.
  for (const auto& [size, slack] : {std::pair{9000, 3000}, {50'000, 3000}, {50'000, 600'000}}) {
    std::vector<uint> keys = randomBelow(4000, size);
    for (uint& key : keys) key = key < 1000 ? key : 77;
    EXPECT_TRUE(sortsStably(device(), keys, 1000, slack)) << size << ' ' << slack;
  }
}

TEST_P(Primitives, AgreeWithTheStandardLibraryAtAnySize) {
  const auto below = [](uint bound) { return *rc::gen::inRange(0u, bound); };
  EXPECT_TRUE(rc::check([&] {
    const uint bins = 1 + below(*rc::gen::element(5u, 5000u));
    const std::vector<uint> keys = randomBelow(bins, below(bins <= 5 ? 1500 : 7000), below(1000));
    const uint slack = *rc::gen::element(0u, 1u, 4000u);
    RC_ASSERT(scansInPlace(device(), keys, slack));
    RC_ASSERT(sortsStably(device(), keys, bins, slack));
  }));
}

TEST(CpuPrimitives, GiveTheSameBitsOnAnyNumberOfThreads) {
  const std::vector<uint> keys = randomBelow(50'000, 600'000);
  for (const int threads : {1, 2, 4}) {
    const auto device = openCpuDevice(threads, Simd::on);
    EXPECT_TRUE(scansInPlace(*device, keys, 0)) << threads;
    EXPECT_TRUE(sortsStably(*device, keys, 50'000, 0)) << threads;
  }
}

}  // namespace
}  // namespace meniscus::test
