#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "device/vulkan/command_stream.h"
#include "device/vulkan/commands.h"
#include "platform/files.h"
#include "platform/pending_file.h"
#include "support/every_device.h"
#include "support/scratch_folder.h"
#include "test_kernels.h"

namespace meniscus::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

ON_EVERY_DEVICE(Devices);

/// `count` ones, and then zeros.
std::vector<uint> ones(uint count, uint size) {
  std::vector<uint> values(size);
  std::fill_n(values.begin(), count, 1);
  return values;
}

TEST_P(Devices, BuffersStartZeroedAndAlignedAndKeepWhatIsStored) {
  for (const uint size : {0, 1, 257, 100'000, 5'000'000}) {
    const Buffer<uint> buffer = device().allocate<uint>(size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.from(0).at) % 32, 0u);
    std::vector<uint> values(size);
    EXPECT_TRUE(device().download(buffer) == values);
    std::iota(values.begin(), values.end(), 7);
    device().upload(buffer.from(0), values);
    EXPECT_TRUE(device().download(buffer) == values);
    device().clear(buffer);
    EXPECT_TRUE(device().download(buffer) == ones(0, size));
  }
}

TEST_P(Devices, PartsOfABufferAreWrittenAndRead) {
  const Buffer<char> letters = device().store<char>({'a', 'b', 'c', 'd', 'e'});
  device().upload(letters.from(1), {'x', 'y'});
  EXPECT_THAT(device().download(letters.from(2), 3), ElementsAre('y', 'd', 'e'));
  device().clear(letters);
  EXPECT_THAT(device().download(letters), Each(0));
}

TEST_P(Devices, AKernelRunsOnceForEachItem) {
  // The last needs more workgroups than a device has to allow.
  for (const uint count : {0, 1, 257, 100'000, 4'300'000}) {
    const Buffer<uint> values = device().allocate<uint>(count + 100);
    device().run(AddToEachArgs{.values = values, .amount = 1}, count);
    EXPECT_TRUE(device().download(values) == ones(count, count + 100)) << count;
  }
}

TEST_P(Devices, ArgumentsArriveWhole) {
  const Buffer<vec3> points = device().store<vec3>({{1, 2, 3}, {4, 5, 6}});
  const mat3 turn(vec3(0, 1, 0), vec3(0, 0, 1), vec3(1, 0, 0));
  device().run(
      PlacePointsArgs{.scale = 2, .points = points, .placement = {turn, {vec3(10, 20, 30), vec3(-1)}}}, 2);
  EXPECT_THAT(device().download(points), ElementsAre(vec3(16, 22, 34), vec3(11, 7, 9)));
}

TEST_P(Devices, ACountOnTheDeviceIsScaledAndCutOff) {
  const Buffer<uint> counters = device().allocate<uint>(2);
  for (const uint most : {100, 5000}) {
    for (const uint counted : {0u, 1u, 33u, 34u, 257u, 1666u, 1667u, 0x55555556u}) {
      const Buffer<uint> values = device().allocate<uint>(6000);
      device().upload(counters.from(1), {counted});
      device().run(AddToEachArgs{.values = values, .amount = 1}, {counters.from(1), 3, most});
      EXPECT_EQ(device().download(values), ones(std::min<std::uint64_t>(3ull * counted, most), 6000));
    }
  }
}

TEST_P(Devices, ACountFollowsEveryChangeToItsCounter) {
  constexpr uint size = 20'000;
  const Buffer<uint> counter = device().allocate<uint>(1);
  const Buffer<Uints> address = device().store<Uints>({counter});
  const auto expectCount = [&](uint expected) {
    const Buffer<uint> values = device().allocate<uint>(size);
    device().run(AddToEachArgs{.values = values, .amount = 1}, {counter, 1, size});
    EXPECT_EQ(device().download(values), ones(expected, size));
  };
  expectCount(0);
  device().run(AddToEachArgs{.values = counter, .amount = 3000}, 1);
  expectCount(3000);
  device().run(WriteIndirectlyArgs{.addresses = address, .value = 17'000}, 1);
  expectCount(17'000);
  device().clear(counter);
  expectCount(0);
}

TEST_P(Devices, ALongKernelStillCoversEachItemOnce) {
  const Buffer<uint> values = device().allocate<uint>(9000);
  const Buffer<uint> counter = device().store<uint>({1001});
  device().run(AddSlowlyArgs{.values = values}, 7000);
  device().run(AddSlowlyArgs{.values = values}, {counter, 5, 9000});
  const std::vector<uint> found = device().download(values);
  for (uint i = 0; i < found.size(); ++i) ASSERT_EQ(found[i], i < 5005 ? 2 * i : i < 7000 ? i : 0);
}

TEST_P(Devices, WorkTakesEffectInOrderWhileBuffersComeAndGo) {
  constexpr uint rounds = 300;
  const Buffer<uint> totals = device().allocate<uint>(rounds + 1);
  for (uint round = 0; round < rounds; ++round) {
    const Buffer<uint> passing = device().store(std::vector<uint>(3000, round));
    device().run(AddToEachArgs{.values = totals, .amount = 1}, {passing.from(2999), 1, 2000});
    device().upload(passing.from(2999), {1u});
    device().run(AddToEachArgs{.values = totals.from(rounds), .amount = 2}, {passing.from(2999), 1, 2000});
  }
  const std::vector<uint> found = device().download(totals);
  for (uint i = 0; i < rounds; ++i) ASSERT_EQ(found[i], rounds - 1 - i);
  EXPECT_EQ(found[rounds], 2 * rounds);
}

TEST_P(Devices, ReadbacksHoldTheValuesOfTheirMomentAndShareOneWait) {
  const Buffer<uint> values = device().store<uint>({1, 2, 3});
  const Readback<uint> before = device().readBack(values.from(1), 2);
  device().run(AddToEachArgs{.values = values, .amount = 10}, 3);
  const Readback<uint> after = device().readBack(values.from(0), 3);
  device().clear(values);
  const std::uint64_t waits = device().counts().waits;
  EXPECT_THAT(after.get(), ElementsAre(11, 12, 13));
  EXPECT_THAT(before.get(), ElementsAre(2, 3));
  EXPECT_LE(device().counts().waits - waits, 1);
}

TEST_P(Devices, SentReadbacksComeWithoutAWaitForLaterWork) {
  const Buffer<uint> values = device().store<uint>({1, 2, 3});
  const Readback<uint> sent = device().readBack(values.from(0), 3);
  device().sendReadbacks();
  device().run(AddToEachArgs{.values = values, .amount = 10}, 3);
  const Readback<uint> later = device().readBack(values.from(0), 3);
  const std::uint64_t waits = device().counts().waits;
  EXPECT_THAT(sent.get(), ElementsAre(1, 2, 3));
  EXPECT_EQ(device().counts().waits, waits);
  EXPECT_THAT(later.get(), ElementsAre(11, 12, 13));
}

TEST_P(Devices, ReadbacksAroundALoopHoldTheValuesOfTheirMoment) {
  for (const auto& [needed, isSentEarly] : {std::pair(2u, false), {2, true}, {9, false}, {9, true}}) {
    const Buffer<uint> condition = device().store<uint>({needed, 0});
    const Uints rounds = condition.from(1);
    const Readback<uint> before = device().readBack(rounds, 1);
    if (isSentEarly) device().sendReadbacks();
    const auto loop = std::make_shared<DeviceLoop>(
        DeviceLoop{.condition = condition,
                   .expectedRounds = 4,
                   .mostRounds = 20,
                   .body = [&](uint) { device().run(AddToEachArgs{.values = rounds, .amount = 1}, 1); },
                   .check = [] {}});
    device().repeat(loop);
    if (isSentEarly) {
      EXPECT_THAT(before.get(), ElementsAre(0));
    }
    const Readback<uint> after = device().readBack(rounds, 1);
    device().sendReadbacks();
    device().run(AddToEachArgs{.values = rounds, .amount = 100}, 1);
    EXPECT_THAT(after.get(), ElementsAre(needed));
    EXPECT_THAT(before.get(), ElementsAre(0));
    EXPECT_THAT(device().download(rounds, 1), ElementsAre(needed + 100));
  }
}

TEST_P(Devices, ALoopRunsAsOftenAsItNeedsHoweverManyRoundsWereExpected) {
  for (const auto& [needed, expected, most] :
       {std::tuple(0u, 2u, 9u), {3, 3, 9}, {3, 8, 9}, {4, 3, 9}, {40, 0, 99}, {12, 2, 9}, {12, 20, 9}}) {
    const Buffer<uint> condition = device().store<uint>({needed, 0});
    const Buffer<uint> sum = device().allocate<uint>(1);
    const auto loop = std::make_shared<DeviceLoop>(
        DeviceLoop{.condition = condition,
                   .expectedRounds = expected,
                   .mostRounds = most,
                   .body =
                       [&](uint round) {
                         device().run(AddToEachArgs{.values = sum, .amount = round}, 1);
                         device().run(AddToEachArgs{.values = condition.from(1), .amount = 1}, 1);
                       },
                   .check = [] {}});
    const std::uint64_t waits = device().counts().waits;
    device().repeat(loop);

    // What follows takes effect once, and after the last round.
    const Buffer<uint> marks = device().allocate<uint>(100);
    {
      const Buffer<uint> passing = device().store<uint>({2});
      device().run(AddToEachArgs{.values = marks, .amount = 1}, {passing, 1, 100});
    }
    const Buffer<uint> next = device().store<uint>({7});
    device().run(AddToEachArgs{.values = marks, .amount = 1}, {condition.from(1), 1, 100});
    const Readback<uint> found = device().readBack(marks.from(0), 100);

    const uint rounds = std::min(needed, most);
    EXPECT_THAT(device().download(sum), ElementsAre(rounds * (rounds + 1) / 2));
    if (needed <= std::min(expected, most)) {
      EXPECT_EQ(device().counts().waits - waits, 1);
    }
    for (uint i = 0; i < 100; ++i) ASSERT_EQ(found.get()[i], uint(i < 2) + uint(i < rounds)) << needed;
    EXPECT_THAT(device().download(next), ElementsAre(7));
  }
}

TEST_P(Devices, ArraysThatComeAndGoNeverOverlap) {
  std::mt19937 random(3);
  std::vector<Buffer<uint>> arrays(40);
  std::vector<uint> marks(arrays.size());
  for (uint round = 1; round < 400; ++round) {
    const std::size_t which = random() % arrays.size();
    arrays[which] = device().allocate<uint>(1 + random() % (1u << random() % 18));
    device().run(AddToEachArgs{.values = arrays[which], .amount = marks[which] = round},
                 arrays[which].size());
  }
  for (std::size_t i = 0; i < arrays.size(); ++i)
    EXPECT_TRUE(device().download(arrays[i]) == std::vector(arrays[i].size(), marks[i])) << i;
}

TEST_P(Devices, StagesAddUpInOrderOfFirstUse) {
  const Buffer<uint> values = device().allocate<uint>(1000);
  const auto runStage = [&](const char* name, int dispatches) {
    const Stage stage(device(), name);
    for (int i = 0; i < dispatches; ++i) device().run(AddToEachArgs{.values = values, .amount = 1}, 1000);
  };
  runStage("long", 500);
  for (int i = 0; i < 200; ++i) runStage("short", 1);
  const std::vector<StageSeconds> before = device().stageTimes();
  runStage("long", 10);
  const std::vector<StageSeconds> after = device().stageTimes();

  ASSERT_EQ(after.size(), 2u);
  EXPECT_EQ(after[0].name, "long");
  EXPECT_EQ(after[1].name, "short");
  EXPECT_GT(before[1].seconds, 0);
  EXPECT_GT(after[0].seconds, before[0].seconds);
  EXPECT_EQ(after[1].seconds, before[1].seconds);
  EXPECT_THAT(device().download(values), Each(710));
}

TEST_P(Devices, RunningOutOfMemoryIsAnErrorThatLeavesTheDeviceUsable) {
#ifdef __SANITIZE_ADDRESS__
  if (GetParam() != "vulkan") GTEST_SKIP() << "the sanitizer stops at an allocation this large";
#endif
  EXPECT_THAT([&] { device().allocate<float>(std::size_t{1} << 58); },
              ThrowsMessage<DeviceError>(HasSubstr("out of memory")));
  EXPECT_THAT(device().download(device().store<uint>({4})), ElementsAre(4));
}

TEST(DeviceChoice, FollowsTheListAndNeverFallsToASoftwareDriver) {
  const std::vector<DeviceInfo> devices = listDevices();
  EXPECT_EQ(devices.at(0).kind, DeviceKind::cpu);
  EXPECT_EQ(openDevice({DeviceKind::cpu})->info().kind, DeviceKind::cpu);
  const bool realGpu = devices.size() > 1 && !devices[1].software;
  EXPECT_EQ(openDevice({})->info().name, devices[realGpu ? 1 : 0].name);
  SKIP_WITHOUT_VULKAN();
  EXPECT_EQ(openDevice({DeviceKind::vulkan})->info().name, devices.at(1).name);
}

TEST(DeviceChoice, WithoutADriverOnlyTheCpuIsLeft) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto chooseWithoutDriver = [] {
    setVariable("VK_ICD_FILENAMES", "no-driver.json");
    setVariable("VK_DRIVER_FILES", "no-driver.json");
    if (listDevices().size() != 1 || openDevice({})->info().kind != DeviceKind::cpu) std::exit(1);
    try {
      openDevice({DeviceKind::vulkan});
    } catch (const DeviceError& error) {
      std::fputs(error.what(), stderr);
    }
    std::exit(0);
  };
  EXPECT_EXIT(chooseWithoutDriver(), testing::ExitedWithCode(0), "no Vulkan device was found");
}

vulkan::Gpu firstGpu() {
  auto instance = std::make_unique<vulkan::Instance>();
  const vulkan::Adapter adapter = instance->adapters().at(0);
  return {std::move(instance), adapter};
}

TEST(VulkanPipelineCache, IsKeptInTheUsersFolderAndADamagedOneIsReplaced) {
  SKIP_WITHOUT_VULKAN();
  const ScratchFolder scratch;
  const std::filesystem::path before = userCacheFolder();
  const auto compileAndRun = [](const std::filesystem::path& folder) {
    setVariable("XDG_CACHE_HOME", folder.string().c_str());
    const std::unique_ptr<Device> device = openDevice({DeviceKind::vulkan});
    EXPECT_THAT(device->download(device->store<uint>({5})), ElementsAre(5));
  };
  compileAndRun(std::filesystem::current_path());
  const std::filesystem::path file = std::filesystem::directory_iterator("meniscus")->path();
  const std::string whole = readWholeFile(file);
  constexpr std::size_t headerBytes = sizeof(VkPipelineCacheHeaderVersionOne);
  ASSERT_GE(whole.size(), headerBytes);

  writeWholeFile(file, "not a cache");
  compileAndRun(std::filesystem::current_path());
  EXPECT_EQ(readWholeFile(file).substr(0, headerBytes), whole.substr(0, headerBytes));
  compileAndRun(std::filesystem::absolute(file));  // No folder can be made there.
  setVariable("XDG_CACHE_HOME", before.string().c_str());
}

TEST(VulkanValidation, ThrowsAMisuse) {
  SKIP_WITHOUT_VULKAN();
  vulkan::Gpu gpu = firstGpu();
  const vulkan::GpuBuffer buffer = gpu.createBuffer(64, vulkan::MemoryUse::kernels);
  vulkan::CommandStream stream(gpu, vulkan::Queue::first);
  const VkDeviceSize misaligned = 2;
  stream.record(0, vulkan::Clear{buffer.handle.get(), misaligned, 4});
  EXPECT_THAT([&] { stream.wait(); },
              ThrowsMessage<DeviceError>(HasSubstr("VUID-vkCmdFillBuffer-dstOffset")));
  EXPECT_THROW(stream.record(0, vulkan::Clear{buffer.handle.get(), 0, 4}), DeviceError);
}

TEST(VulkanValidation, AbortsOnALeak) {
  SKIP_WITHOUT_VULKAN();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leak = [] {
    const vulkan::Gpu gpu = firstGpu();
    const VkFenceCreateInfo description{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    vkCreateFence(gpu.device(), &description, nullptr, &fence);
  };
  EXPECT_DEATH(leak(), "VUID-vkDestroyDevice-device");
}

TEST(VulkanResults, ALostDeviceIsADeviceError) {
  EXPECT_THAT([] { vulkan::check(VK_ERROR_DEVICE_LOST, "testing"); },
              ThrowsMessage<DeviceError>(HasSubstr("was lost while testing")));
}

}  // namespace
}  // namespace meniscus::test
