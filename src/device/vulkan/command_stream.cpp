#include "device/vulkan/command_stream.h"

#include <cstring>
#include <utility>

#include "device/stage_totals.h"
#include "device/vulkan/commands.h"

namespace meniscus::vulkan {
namespace {

// Not tuned on a GPU. At 100 times a core's speed a batch lasts 2 ms, and a barrier stalls it for 5 us.
constexpr double coreNanosecondsPerBatch = 2e8;
constexpr double coreNanosecondsPerBarrier = 5e5;

/// The second queue is to take a whole picture before the host goes on.
std::size_t mostSubmitted(Queue queue) { return queue == Queue::first ? 8 : 64; }

constexpr std::uint32_t spansPerBatch = 128;
constexpr std::size_t leastCommandsPerBatch = 12;
constexpr std::size_t ringBytesPerBatch = 1 << 18;
constexpr std::size_t largestArguments = 1 << 12;
constexpr std::size_t leastUploadBytes = 1 << 16;
constexpr std::size_t usualUploadBytes = 4 << 20;
constexpr std::size_t ringAlignment = 16;

/// The stages that work runs in, and how it touches memory.
struct Work {
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                VK_PIPELINE_STAGE_TRANSFER_BIT;
  VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  VkAccessFlags reads =
      VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
};

Work workOn(const Gpu& gpu) {
  Work work;
  if (gpu.adapter().rays) {
    work.stages |=
        VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR | VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    work.writes |= VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR;
    // The narrower access to acceleration structures may not be joined with the compute stage, without ray
    // queries.
    work.reads |= VK_ACCESS_MEMORY_READ_BIT;
  }
  return work;
}

}  // namespace

CommandStream::CommandStream(Gpu& gpu, Queue queue)
    : gpu_(gpu), queue_(queue), timestampBits_(gpu.familyOf(queue).timestampBits) {
  beginBatch({});
}

CommandStream::Batch CommandStream::makeBatch() {
  return {.recorder = Recorder(gpu_, gpu_.familyOf(queue_).number),
          .done = gpu_.create(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                              "recording work"),
          .timestamps = gpu_.create(vkCreateQueryPool, vkDestroyQueryPool,
                                    {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 2 * spansPerBatch},
                                    "recording work"),
          .ring = gpu_.createBuffer(ringBytesPerBatch, MemoryUse::arguments)};
}

CommandStream::~CommandStream() { gpu_.waitUntilIdle(); }

Place CommandStream::takeFromRing(std::size_t bytes) {
  if (failure_) std::rethrow_exception(failure_);
  if (bytes > largestArguments) throw DeviceError("a kernel's arguments are too large for Vulkan");
  Batch& batch = current();
  const std::size_t offset = std::exchange(batch.ringUsed, batch.ringUsed + roundedUp(bytes, ringAlignment));
  return {batch.ring.handle.get(), offset, batch.ring.address + offset, batch.ring.mapped + offset};
}

Place CommandStream::takeForUpload(std::size_t bytes) {
  if (failure_ || current().uploadsUsed > usualUploadBytes) submit({});
  Batch& batch = current();
  if (batch.uploads.empty() || batch.uploadsUsed + bytes > batch.uploads.back().bytes) {
    batch.uploads.push_back(gpu_.createBuffer(
        std::bit_ceil(max(2 * (batch.uploadsUsed + bytes), leastUploadBytes)), MemoryUse::arguments));
  }
  const GpuBuffer& buffer = batch.uploads.back();
  const std::size_t offset =
      std::exchange(batch.uploadsUsed, batch.uploadsUsed + roundedUp(bytes, ringAlignment));
  return {buffer.handle.get(), offset, buffer.address + offset, buffer.mapped + offset};
}

void CommandStream::finishCommand(double coreNanoseconds, Then then) {
  const Work work = workOn(gpu_);
  if (then == Then::barrier)
    current().recorder.add(Barrier{work.stages, work.writes, work.stages, work.reads | work.writes});
  ++counts_.dispatches;
  ++current().commands;
  current().coreNanoseconds += coreNanoseconds + coreNanosecondsPerBarrier;
  if (current().coreNanoseconds >= coreNanosecondsPerBatch ||
      current().ringUsed + largestArguments > ringBytesPerBatch)
    submit({});
}

std::list<GpuBuffer> CommandStream::createBuffer(std::size_t bytes, MemoryUse use) {
  std::list<GpuBuffer> buffer;
  try {
    buffer.push_back(gpu_.createBuffer(bytes, use));
  } catch (const OutOfMemory&) {
    wait();  // Frees what was only waiting for earlier work.
    buffer.push_back(gpu_.createBuffer(bytes, use));
  }
  return buffer;
}

void CommandStream::retire(std::list<GpuBuffer>& buffers) noexcept {
  current().retired.splice(current().retired.end(), buffers);
}

void CommandStream::forgetRecordings() {
  for (auto& [beginning, alike] : batches_) {
    for (Batch& batch : alike) batch.recorder.forget();
  }
}

void CommandStream::wait() {
  if (!failure_ && submitted_.empty() && current().commands == 0 && current().retired.empty()) return;
  ++counts_.waits;
  submitAndWait();
}

void CommandStream::send() {
  submit({.isReadByHost = true});
  sent_ = submissions_;
}

void CommandStream::waitForSent() {
  const auto later = std::ptrdiff_t(std::min<std::uint64_t>(submissions_ - sent_, submitted_.size()));
  const bool isOverlapped =
      current().commands > 0 || std::any_of(submitted_.end() - later, submitted_.end(),
                                            [](const Batch* any) { return any->commands > 0; });
  ++(isOverlapped ? counts_.overlappedWaits : counts_.waits);
  submit({.waitsFor = sent_});
}

void CommandStream::beginBatch(const Submission& ofLast) {
  std::list<Batch>& alike = batches_[{lastStage_, ofLast.isReadByHost, ofLast.waitsFor > 0}];
  const auto idle = std::ranges::find(alike, false, &Batch::isSubmitted);
  current_ = idle != alike.end() ? &*idle : &alike.emplace_back(makeBatch());
  current().recorder.add(ResetTimestamps{current().timestamps.get(), 2 * spansPerBatch});
  if (!stage_.empty()) openSpan();
}

void CommandStream::waitFor(const TimelinePoint& point) {
  if (current().commands > 0 || awaited_.semaphore != 0) submit({});
  awaited_ = point;
}

TimelinePoint CommandStream::signal() {
  if (!timeline_) {
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    timeline_ = gpu_.create(vkCreateSemaphore, vkDestroySemaphore,
                            {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type}, "ordering work");
  }
  ++signalled_;
  submit({.signals = true});
  return {std::bit_cast<std::uint64_t>(timeline_.get()), signalled_};
}

void CommandStream::submit(const Submission& how) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    Batch& batch = current();
    if (!stage_.empty()) closeSpan();
    const Work before = workOn(gpu_);
    if (how.isReadByHost)
      batch.recorder.add(
          Barrier{before.stages, before.writes, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    VkCommandBuffer commands = batch.recorder.finish();
    gpu_.instance().throwIfMisused();
    const TimelinePoint awaited = std::exchange(awaited_, {});
    const std::uint32_t waits = awaited.semaphore != 0 ? 1 : 0;
    const VkTimelineSemaphoreSubmitInfo values{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               nullptr,
                                               waits,
                                               &awaited.value,
                                               how.signals ? 1u : 0u,
                                               &signalled_};
    const std::array semaphores{std::bit_cast<VkSemaphore>(awaited.semaphore), timeline_.get()};
    const VkPipelineStageFlags everyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .pNext = waits > 0 || how.signals ? &values : nullptr,
                            .waitSemaphoreCount = waits,
                            .pWaitSemaphores = semaphores.data(),
                            .pWaitDstStageMask = &everyStage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands,
                            .signalSemaphoreCount = values.signalSemaphoreValueCount,
                            .pSignalSemaphores = &semaphores[1]};
    check(gpu_.submit(queue_, work, batch.done.get()), "submitting work");
    batch.isSubmitted = true;
    submitted_.push_back(&batch);
    ++submissions_;

    while (submissions_ - submitted_.size() < how.waitsFor || submitted_.size() == mostSubmitted(queue_))
      collectOldest();
    beginBatch(how);
    gpu_.instance().throwIfMisused();
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void CommandStream::collectOldest() {
  Batch& batch = *submitted_.front();
  VkFence done = batch.done.get();
  check(vkWaitForFences(gpu_.device(), 1, &done, VK_TRUE, UINT64_MAX), "running kernels");
  check(vkResetFences(gpu_.device(), 1, &done), "running kernels");

  if (!batch.spans.empty()) {
    std::array<std::uint64_t, std::size_t{2} * spansPerBatch> ticks{};
    check(vkGetQueryPoolResults(gpu_.device(), batch.timestamps.get(), 0, 2 * batch.spans.size(),
                                sizeof(ticks), ticks.data(), sizeof(ticks[0]),
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading timers");
    const std::uint64_t validBits = UINT64_MAX >> (64 - timestampBits_);
    const double secondsPerTick = 1e-9 * gpu_.adapter().limits.timestampPeriod;
    for (std::size_t i = 0; i < batch.spans.size(); ++i) {
      addStageTime(stageTimes_, batch.spans[i],
                   ((ticks[2 * i + 1] - ticks[2 * i]) & validBits) * secondsPerTick);
    }
  }
  batch.spans.clear();
  if (!batch.retired.empty()) {
    ++retirements_;
    forgetRecordings();
  }
  batch.retired.clear();
  while (batch.uploads.size() > 1) batch.uploads.pop_front();
  batch.ringUsed = 0;
  batch.uploadsUsed = 0;
  batch.commands = 0;
  batch.coreNanoseconds = 0;
  batch.isSubmitted = false;
  submitted_.pop_front();
}

void CommandStream::beginStage(const char* name) {
  endStage();
  lastStage_ = name;
  if (failure_ || current().spans.size() == spansPerBatch || current().commands >= leastCommandsPerBatch)
    submit({});
  stage_ = name;
  openSpan();
}

void CommandStream::endStage() noexcept {
  if (!failure_ && !stage_.empty()) closeSpan();
  stage_.clear();
}

std::vector<StageSeconds> CommandStream::stageTimes() {
  wait();
  if (!current().spans.empty()) submitAndWait();
  return stageTimes_;
}

// A stage has a span in each batch that it reaches, so time spent waiting for the host is left out.
void CommandStream::openSpan() {
  Batch& batch = current();
  if (gpu_.instance().hasLabels()) {
    Label label;
    stage_.copy(label.name.data(), label.name.size() - 1);
    batch.recorder.add(label);
  }
  if (timestampBits_ == 0) return;
  batch.recorder.add(Timestamp{batch.timestamps.get(), 2 * batch.spans.size()});
  batch.spans.push_back(stage_);
}

void CommandStream::closeSpan() noexcept {
  Batch& batch = current();
  try {
    if (!batch.spans.empty())
      batch.recorder.add(Timestamp{batch.timestamps.get(), 2 * batch.spans.size() - 1});
    if (gpu_.instance().hasLabels()) batch.recorder.add(Label{});
  } catch (...) {
    failure_ = std::current_exception();
  }
}

}  // namespace meniscus::vulkan
