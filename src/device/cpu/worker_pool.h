// Workers that spin between short loops, with work stealing.
//
// A step is some hundreds of loops of about 20 µs, and with a `parallel_for` for each, a second thread gains
// nothing on the pressure solve. So workers stay after a loop, and watch for their share of the next. A
// worker gets the same share of every loop, and so finds its data in its own cache. Then it steals from the
// far ends of the others' shares, so a loop never waits for a worker that has not started.
#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <vector>

#include "device/cpu/parallel.h"
#include "device/cpu/task.h"

namespace meniscus {

/// For one calling thread at a time, which is its first worker.
class WorkerPool {
 public:
  /// With 0, a worker for each core.
  explicit WorkerPool(uint workers, const TaskSystem& tasks = {});
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { rest(); }

  uint size() const { return shares_.size(); }
  /// Throws what `body` threw.
  void run(uint count, uint nanosecondsPerItem, const void* context, RangeBody body);
  /// Between loops. Returns once no worker is left spinning, which otherwise takes half a millisecond.
  void rest();

 private:
  struct alignas(8) Range {
    uint begin = 0;
    uint end = 0;
  };
  /// All that a worker needs of a loop comes in one cache line: between cores, each costs up to 0.3 µs.
  struct alignas(64) Share {
    std::atomic<Range> untaken;
    std::atomic<uint> leastPiece = 1;
    // Read only by a worker that holds a piece, and so while the loop lasts.
    const void* context = nullptr;
    RangeBody body = nullptr;
  };
  enum class End { front, back };

  void startWorkers();
  bool hasWork(uint worker) const;
  void spin(uint worker);
  void work(uint worker);
  static Range take(Share& share, End end);

  std::vector<Share> shares_;

  alignas(64) std::atomic<uint> unfinished_ = 0;

  std::atomic_flag hasFailed_;
  std::exception_ptr failure_;
  alignas(64) std::atomic<bool> isResting_ = false;
  std::deque<Task> tasks_;  ///< Of all the workers but the first.
};

/// While this lives, the calling thread's `parallelRanges` go to `pool`, which may be null.
class WithWorkerPool {
 public:
  explicit WithWorkerPool(WorkerPool* pool);
  WithWorkerPool(const WithWorkerPool&) = delete;
  WithWorkerPool& operator=(const WithWorkerPool&) = delete;
  ~WithWorkerPool();

  static WorkerPool* current();

 private:
  WorkerPool* before_;
};

}  // namespace meniscus
