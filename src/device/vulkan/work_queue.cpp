#include "device/vulkan/work_queue.h"

#include <utility>

#include "device/vulkan/commands.h"

namespace meniscus::vulkan {
namespace {

constexpr std::size_t stagingBytes = 8 << 20;
/// The staging buffer starts with a loop's condition.
constexpr std::size_t firstReadback = sizeof(uvec2);
constexpr double coreNanosecondsPerByte = 0.5;

/// Whether the Launcher takes it.
bool isSmallTransfer(const Place& place, std::size_t bytes) {
  return bytes <= Launcher::largestTransfer && (place.address | bytes) % sizeof(uint) == 0;
}

std::vector<std::byte> copyOf(const void* first, std::size_t bytes) {
  return {static_cast<const std::byte*>(first), static_cast<const std::byte*>(first) + bytes};
}

}  // namespace

WorkQueue::WorkQueue(Gpu& gpu, Queue which)
    : staging_(gpu.createBuffer(stagingBytes, MemoryUse::transfers)),
      stagingUsed_(firstReadback),
      stream_(gpu, which),
      launcher_(gpu, stream_) {}

CommandStream& WorkQueue::flushed() {
  launcher_.flush();
  return stream_;
}

CommandStream& WorkQueue::caughtUp() {
  if (openLoop_) finish();
  return flushed();
}

void WorkQueue::finish() {
  if (openLoop_) closeLoop();
  flushed().wait();
  deliver(readbacks_.size());
}

void WorkQueue::dispatch(const Kernel& kernel, const void* args, Count count, const RayLaunch& rays) {
  if (openLoop_) {
    openLoop_->workSince.emplace_back(
        [this, &kernel, count, rays, kept = copyOf(args, kernel.argumentBytes)] {
          dispatch(kernel, kept.data(), count, rays);
        });
  }
  if (rays.pipelines != nullptr && rays.pipelines->canRun(kernel))
    return launcher_.launchRays(kernel, args, count, *rays.pipelines, rays.contexts);
  launcher_.launch(kernel, args, count);
}

void WorkQueue::copy(const Place& target, const Place& source, std::size_t bytes) {
  stream_.record(bytes * coreNanosecondsPerByte,
                 Copy{source.buffer, target.buffer, {source.offset, target.offset, bytes}});
}

void WorkQueue::upload(const Place& target, const void* source, std::size_t bytes) {
  if (isSmallTransfer(target, bytes)) {
    if (openLoop_) {
      openLoop_->workSince.emplace_back(
          [this, target, kept = copyOf(source, bytes)] { upload(target, kept.data(), kept.size()); });
    }
    return launcher_.upload(target.address, source, bytes);
  }

  caughtUp();
  for (std::size_t done = 0; done < bytes; done += stagingBytes) {
    const std::size_t piece = min(bytes - done, stagingBytes);
    std::list<GpuBuffer> staging = stream_.createBuffer(piece, MemoryUse::transfers);
    std::memcpy(staging.front().mapped, static_cast<const std::byte*>(source) + done, piece);
    VkBuffer staged = staging.front().handle.get();
    stream_.retire(staging);
    copy({target.buffer, target.offset + done}, {staged}, piece);
  }
}

void WorkQueue::clear(const Place& target, std::size_t bytes) {
  if (!isSmallTransfer(target, bytes))
    return caughtUp().record(bytes * coreNanosecondsPerByte, Clear{target.buffer, target.offset, bytes});
  if (openLoop_) openLoop_->workSince.emplace_back([this, target, bytes] { clear(target, bytes); });
  launcher_.clear(target.address, bytes);
}

void WorkQueue::download(void* target, const Place& source, std::size_t bytes) {
  if (isSmallTransfer(source, bytes)) {
    // If the wait throws, the readback outlives `target`.
    const auto arrived = std::make_shared<std::vector<std::byte>>();
    readBack(source, bytes, [arrived, bytes](const void* first) { *arrived = copyOf(first, bytes); });
    finish();
    std::memcpy(target, arrived->data(), bytes);
    return;
  }

  caughtUp();
  if (!readbacks_.empty()) finish();
  for (std::size_t done = 0; done < bytes; done += stagingBytes) {
    const std::size_t piece = min(bytes - done, stagingBytes);
    copy({staging_.handle.get()}, {source.buffer, source.offset + done}, piece);
    stream_.wait();
    std::memcpy(static_cast<std::byte*>(target) + done, staging_.mapped, piece);
  }
}

void WorkQueue::readBack(const Place& source, std::size_t bytes, std::function<void(const void*)> take) {
  if (!isSmallTransfer(source, bytes)) {
    std::vector<std::byte> whole(bytes);
    download(whole.data(), source, bytes);
    return take(whole.data());
  }
  if (stagingUsed_ + bytes > stagingBytes) finish();
  if (openLoop_)
    openLoop_->workSince.emplace_back([this, source, bytes, take] { readBack(source, bytes, take); });
  launcher_.copy(staging_.address + stagingUsed_, source.address, bytes);
  readbacks_.push_back(
      {std::exchange(stagingUsed_, stagingUsed_ + bytes), std::move(take), openLoop_.has_value()});
}

void WorkQueue::sendReadbacks() {
  if (openLoop_) {
    readBackCondition(openLoop_->condition);
    openLoop_->isSent = true;
  }
  flushed().send();
  sentReadbacks_ = readbacks_.size();
}

void WorkQueue::receiveReadbacks() {
  if (sentReadbacks_ == 0) return;
  flushed().waitForSent();
  if (openLoop_ && openLoop_->isSent) {
    if (seemsToGoOn()) return finish();
    launcher_.setCondition({});
    openLoop_.reset();
  }
  deliver(sentReadbacks_);
}

void WorkQueue::deliver(std::size_t count) {
  for (const PendingReadback& readback : std::span(readbacks_).first(count))
    readback.take(staging_.mapped + readback.offset);
  readbacks_.erase(readbacks_.begin(), readbacks_.begin() + std::ptrdiff_t(count));
  sentReadbacks_ = 0;
  if (readbacks_.empty()) stagingUsed_ = firstReadback;
}

void WorkQueue::repeat(const std::shared_ptr<const DeviceLoop>& loop) {
  caughtUp();
  const uint rounds = min(loop->expectedRounds, loop->mostRounds);
  queueRounds(*loop, 0, rounds);
  launcher_.setCondition({loop->condition, false});
  for (PendingReadback& readback : readbacks_) readback.followsLoop = false;
  openLoop_ = OpenLoop{.loop = loop, .condition = loop->condition, .rounds = rounds};
}

void WorkQueue::queueRounds(const DeviceLoop& loop, uint done, uint rounds) {
  launcher_.setCondition({loop.condition, true});
  try {
    for (uint round = done + 1; round <= rounds; ++round) loop.body(round);
  } catch (...) {
    launcher_.setCondition({});
    throw;
  }
  launcher_.setCondition({});
}

/// A copy that is switched off, too, means that the loop goes on.
void WorkQueue::readBackCondition(Uints condition) {
  const uvec2 goingOn(1, 0);
  std::memcpy(staging_.mapped, &goingOn, sizeof(goingOn));
  launcher_.copy(staging_.address, addressOf(condition.at), sizeof(goingOn));
}

bool WorkQueue::seemsToGoOn() const {
  uvec2 seen;
  std::memcpy(&seen, staging_.mapped, sizeof(seen));
  return seen.x > seen.y;
}

/// Waits.
bool WorkQueue::goesOn(Uints condition) {
  readBackCondition(condition);
  launcher_.setCondition({});
  stream_.wait();
  return seemsToGoOn();
}

void WorkQueue::addRounds(OpenLoop& open, const DeviceLoop& loop) {
  do {
    loop.check();
    if (open.rounds == loop.mostRounds) return;
    const uint done = std::exchange(open.rounds, min(open.rounds + open.rounds / 2 + 2, loop.mostRounds));
    queueRounds(loop, done, open.rounds);
  } while (goesOn(open.condition));
}

void WorkQueue::closeLoop() {
  OpenLoop open = *std::exchange(openLoop_, std::nullopt);
  if (!goesOn(open.condition)) return;
  std::erase_if(readbacks_, [](const PendingReadback& readback) { return readback.followsLoop; });
  sentReadbacks_ = 0;
  isClosingLoop_ = true;
  try {
    if (const std::shared_ptr<const DeviceLoop> loop = open.loop.lock()) addRounds(open, *loop);
    for (const std::function<void()>& work : open.workSince) work();
  } catch (...) {
    isClosingLoop_ = false;
    throw;
  }
  isClosingLoop_ = false;
}

}  // namespace meniscus::vulkan
