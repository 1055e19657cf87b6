#include "device/cpu/worker_pool.h"

#include <system_error>
#include <thread>
#include <utility>

#include "platform/machine.h"

namespace meniscus {
namespace {

thread_local WorkerPool* currentPool = nullptr;
/// A host may run a task at once, on the thread that hands it out.
thread_local bool isHandingOut = false;

// Less work than this is not worth a worker, or a second piece.
constexpr uint shortestShareNanoseconds = 2000;
constexpr uint shortestPieceNanoseconds = 10'000;

// About 20 µs of spinning, and then 0.4 ms of yielding: longer than the serial parts of a step.
constexpr int looksBeforeYielding = 40'000;
constexpr int yieldsBeforeLeaving = 400;

/// False if it gave up.
template <class Condition>
bool waitBriefly(const Condition& isMet) {
  for (int looks = 0; looks < looksBeforeYielding + yieldsBeforeLeaving; ++looks) {
    if (isMet()) return true;
    if (looks >= looksBeforeYielding) std::this_thread::yield();
  }
  return false;
}

}  // namespace

WithWorkerPool::WithWorkerPool(WorkerPool* pool) : before_(std::exchange(currentPool, pool)) {}
WithWorkerPool::~WithWorkerPool() { currentPool = before_; }
WorkerPool* WithWorkerPool::current() { return currentPool; }

WorkerPool::WorkerPool(uint workers, const TaskSystem& tasks)
    : shares_(workers > 0 ? workers : usableCores()) {
  while (tasks_.size() + 1 < size()) tasks_.emplace_back(tasks);
}

void WorkerPool::rest() {
  isResting_ = true;
  for (Task& task : tasks_) task.finish();
  isResting_ = false;
}

void WorkerPool::run(uint count, uint nanosecondsPerItem, const void* context, RangeBody body) {
  const uint needed = min(count / max(shortestShareNanoseconds / nanosecondsPerItem, 1u), size());
  if (needed <= 1) return body(context, 0, count);

  unfinished_.store(count, std::memory_order_relaxed);
  const auto cut = [&](uint worker) { return uint(std::uint64_t{count} * worker / needed); };
  for (uint worker = needed; worker-- > 0;) {
    Share& share = shares_[worker];
    share.context = context;
    share.body = body;
    share.leastPiece.store(max(shortestPieceNanoseconds / nanosecondsPerItem, 1u), std::memory_order_relaxed);
    share.untaken.store({cut(worker), cut(worker + 1)}, std::memory_order_release);
  }
  const WithWorkerPool forNestedLoops(nullptr);
  startWorkers();
  work(0);
  if (!waitBriefly([&] { return unfinished_ == 0; })) {
    // A worker may have lost its core to another thread. Sleeping offers it this one.
    for (uint left = unfinished_; left > 0; left = unfinished_) unfinished_.wait(left);
  }
  if (!hasFailed_.test()) return;
  hasFailed_.clear();
  std::rethrow_exception(std::exchange(failure_, nullptr));
}

void WorkerPool::startWorkers() {
  isHandingOut = true;
  try {
    for (uint worker = 1; worker < size(); ++worker) {
      if (tasks_[worker - 1].isDone()) tasks_[worker - 1].start([this, worker] { spin(worker); });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the others take its share
  }
  isHandingOut = false;
}

bool WorkerPool::hasWork(uint worker) const {
  const Range own = shares_[worker].untaken.load(std::memory_order_relaxed);
  return own.begin < own.end;
}

void WorkerPool::spin(uint worker) {
  do {
    work(worker);
  } while (!isHandingOut && waitBriefly([&] { return hasWork(worker) || isResting_; }) && !isResting_);
}

void WorkerPool::work(uint worker) {
  for (uint turn = 0; turn < size(); ++turn) {
    uint finished = 0;
    Share& share = shares_[(worker + turn) % size()];
    const End end = turn == 0 ? End::front : End::back;
    for (Range piece = take(share, end); piece.begin < piece.end; piece = take(share, end)) {
      try {
        share.body(share.context, piece.begin, piece.end);
      } catch (...) {
        if (!hasFailed_.test_and_set()) failure_ = std::current_exception();
      }
      finished += piece.end - piece.begin;
    }
    if (finished > 0 && unfinished_.fetch_sub(finished) == finished && worker > 0) unfinished_.notify_one();
  }
}

/// Pieces shrink towards the end, so that workers finish together.
WorkerPool::Range WorkerPool::take(Share& share, End end) {
  Range untaken = share.untaken.load(std::memory_order_relaxed);
  while (untaken.begin < untaken.end) {
    const uint left = untaken.end - untaken.begin;
    const uint least = share.leastPiece.load(std::memory_order_relaxed);
    const uint size = left < 2 * least ? left : clamp(left / 3, least, 16 * least);
    const uint cut = end == End::front ? untaken.begin + size : untaken.end - size;
    const Range front{untaken.begin, cut};
    const Range back{cut, untaken.end};
    if (share.untaken.compare_exchange_weak(untaken, end == End::front ? back : front,
                                            std::memory_order_acquire))
      return end == End::front ? front : back;
  }
  return {};
}

}  // namespace meniscus
