// Records commands into batches, so that the host fills one while the GPU runs others.
//
// A batch is submitted when it holds enough work, when its share of the argument ring is full, or when the
// host has to wait; and between stages, so that a stage which varies leaves the recordings of the others
// alone. A barrier follows each command, since Vulkan cannot see what a kernel touches.
//
// A batch's recordings name its own ring. So batches are kept by where in a step they begin, and each step
// finds the recordings of the last.
#pragma once

#include <deque>
#include <exception>
#include <list>
#include <map>

#include "device/device.h"
#include "device/vulkan/recorder.h"

namespace meniscus::vulkan {

/// Bytes in a buffer, as both copies and kernels name them.
struct Place {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceAddress address;
  std::byte* mapped;  ///< If the host can write there.
};

enum class Then { barrier, nothing };

class CommandStream {
 public:
  CommandStream(Gpu& gpu, Queue queue);
  ~CommandStream();

  /// Room for what the next command reads. The ring is for bytes whose number is the same each time.
  Place takeFromRing(std::size_t bytes);
  Place takeForUpload(std::size_t bytes);

  /// `command` takes the command buffer; see `Recorder::add`. Its cost is an estimate, in nanoseconds of one
  /// CPU core.
  template <class Command>
  void record(double coreNanoseconds, const Command& command, Then then = Then::barrier) {
    if (failure_) std::rethrow_exception(failure_);
    current().recorder.add(command);
    finishCommand(coreNanoseconds, then);
  }

  /// A list of one, for `retire` to take over.
  std::list<GpuBuffer> createBuffer(std::size_t bytes, MemoryUse use);

  /// Frees the buffers once the work recorded so far is done. Lists splice without allocating.
  void retire(std::list<GpuBuffer>& buffers) noexcept;
  /// How often it has freed any. Another stream that names them must then call `forgetRecordings`.
  std::uint64_t retirements() const { return retirements_; }
  void forgetRecordings();

  /// Returns when all the work is done and its results are visible to the host.
  void wait();
  /// Submits the work so far, for a later `waitForSent`.
  void send();
  /// As `wait`, for the work before the last `send`. The rest is submitted first.
  void waitForSent();

  /// As in HostSharing.
  void waitFor(const TimelinePoint& point);
  TimelinePoint signal();

  void beginStage(const char* name);
  void endStage() noexcept;
  std::vector<StageSeconds> stageTimes();
  WorkCounts counts() const { return counts_; }

 private:
  struct Batch {
    Recorder recorder;
    Owned<VkFence> done;
    Owned<VkQueryPool> timestamps;
    GpuBuffer ring;
    std::list<GpuBuffer> uploads;  ///< The last is in use, and the others are outgrown.

    std::size_t ringUsed = 0;
    std::size_t uploadsUsed = 0;
    std::size_t commands = 0;
    double coreNanoseconds = 0;
    bool isSubmitted = false;
    std::vector<std::string> spans;  ///< The stage that each pair of timestamps belongs to.
    std::list<GpuBuffer> retired;
  };

  struct Submission {
    bool isReadByHost = false;
    bool signals = false;
    std::uint64_t waitsFor = 0;  ///< Afterwards the host waits for the submissions up to this one.
  };

  Batch& current() { return *current_; }
  void finishCommand(double coreNanoseconds, Then then);
  Batch makeBatch();
  void beginBatch(const Submission& ofLast);
  void submit(const Submission& how);
  void submitAndWait() { submit({.isReadByHost = true, .waitsFor = submissions_ + 1}); }
  void collectOldest();
  void openSpan();
  void closeSpan() noexcept;

  Gpu& gpu_;
  Queue queue_;
  std::uint32_t timestampBits_;
  /// By the last stage that has begun, and by how the batch before ended.
  std::map<std::tuple<std::string, bool, bool>, std::list<Batch>> batches_;
  Batch* current_ = nullptr;
  std::deque<Batch*> submitted_;  ///< The newest of `submissions_`.
  std::uint64_t submissions_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t retirements_ = 0;
  Owned<VkSemaphore> timeline_;
  std::uint64_t signalled_ = 0;
  TimelinePoint awaited_;       ///< By the present batch.
  std::exception_ptr failure_;  ///< After a failed submission nothing more can be recorded.
  std::string stage_;           ///< Empty between stages.
  std::string lastStage_;
  std::vector<StageSeconds> stageTimes_;
  WorkCounts counts_;
};

}  // namespace meniscus::vulkan
