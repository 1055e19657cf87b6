// A cache's files, when memory or threads run out.
#include <gmock/gmock.h>
#include <pthread.h>

#include "io/chunks/chunk_file.h"
#include "meniscus/cache.h"
#include "support/scenes.h"
#include "support/scratch_folder.h"

namespace {

/// The first request above this fails, and so does every later one, as at the end of a limit on memory.
thread_local std::size_t largestAllocation = SIZE_MAX;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  if (size > largestAllocation) largestAllocation = 0;
  if (void* memory = largestAllocation == 0 ? nullptr : std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace meniscus::test {
namespace {

template <class Work>
bool runsOutOfMemory(const Work& work) {
  largestAllocation = 1 << 20;
  try {
    work();
  } catch (const std::bad_alloc&) {
    largestAllocation = SIZE_MAX;
    return true;
  }
  largestAllocation = SIZE_MAX;
  return false;
}

TEST(Shortage, OfMemoryIsThrownAndLeavesNoFile) {
  const ScratchFolder scratch;
  Record record;
  record.put("zeros", std::vector<float>(1 << 20));
  writeChunks(record, "whole");
  EXPECT_TRUE(runsOutOfMemory([&] { writeChunks(record, "other"); }));
  EXPECT_TRUE(runsOutOfMemory([&] { readChunks("whole"); }));
  EXPECT_THAT(namesIn("."), testing::ElementsAre("whole"));
}

void setThreadStack(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

TEST(Shortage, OfThreadsNamesTheFrameAndTheCause) {
  const ScratchFolder scratch;
  SceneRecipe recipe = readRecipe("dam", {"domain.cell=0.2"});
  World world(sceneOf(recipe), onCpu);
  CacheWriter writer("cache", recipe, world);
  setThreadStack(SIZE_MAX / 4);
  EXPECT_THAT([&] { writer.add({}); }, testing::ThrowsMessage<OutputError>(
                                           testing::HasSubstr("0000.frame: out of memory or threads")));
  setThreadStack(8 << 20);
}

}  // namespace
}  // namespace meniscus::test
