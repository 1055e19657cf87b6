// Where kernels run. Work takes effect in the order given, but see Ordering; only `download`, `finish` and a
// Readback wait for it.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/buffer.h"
#include "device/ranks.h"
#include "device/ray_hardware.h"
#include "kernel/dialect.h"
#include "meniscus/devices.h"

namespace meniscus {

/// How many items to work on: a number that the host knows, or a multiple of one that stays on the device.
struct Count {
  Count(uint items) : most(items) {}
  Count(Uints onDevice, uint itemsEach, uint mostItems)
      : counter(onDevice), scale(itemsEach), most(mostItems) {}

  Uints counter;
  uint scale = 1;
  uint most = 0;  ///< The count is cut off here.
};

struct StageSeconds {
  std::string name;
  double seconds = 0;
};

/// What a device has been asked to do since it was opened.
struct WorkCounts {
  /// On Vulkan, copies and the primitives' passes too. A barrier follows each.
  std::uint64_t dispatches = 0;
  /// Of the host for all of the device's work, which leave a GPU idle. The CPU counts each download.
  std::uint64_t waits = 0;
  /// For readbacks alone, while a GPU goes on with later work; see `Device::sendReadbacks`.
  std::uint64_t overlappedWaits = 0;
};

struct KernelRun {
  const Kernel* kernel;
  Count count;
};

/// Work that is repeated until its own kernels find it done.
struct DeviceLoop {
  /// Two words. The loop goes on while the first is above the second, as it is for two positive floats.
  Uints condition;
  uint expectedRounds = 0;
  uint mostRounds = 0;
  std::function<void(uint round)> body;  ///< Rounds count from 1. It must not wait.
  std::function<void()> check;  ///< Called when the host has seen that the loop goes on. It may throw.
};

/// How work is ordered, so that a GPU can make a picture beside the next steps.
enum class Ordering {
  usual,
  /// It follows all earlier work. Later work that is `independent` may run beside it. It has no DeviceLoop.
  background,
  /// It reads nothing that background work writes, and writes nothing that such work uses.
  independent,
};

class Device;
class WorkerPool;

/// Lends arrays to the program that owns the GPU.
class HostSharing {
 public:
  /// The work given after this does not start before that point.
  virtual void waitFor(const TimelinePoint& point) = 0;
  /// Submits the work given so far. The point is reached when that is done.
  virtual TimelinePoint signal() = 0;
  /// With its buffer, offset and address.
  virtual SharedArray locate(const void* first) = 0;

 protected:
  ~HostSharing() = default;
};

/// Values on their way to the host. They come with the next wait, so that many cost only one.
template <class T>
class Readback {
 public:
  /// Of values that are known already.
  explicit Readback(std::vector<T> values = {}) : values_(std::make_shared<Values>(std::move(values))) {}

  /// Waits unless they have come.
  const std::vector<T>& get() const;

 private:
  friend class Device;
  using Values = std::optional<std::vector<T>>;

  Device* device_ = nullptr;
  std::shared_ptr<Values> values_;
};

class Device {
 public:
  Device();
  virtual ~Device();
  virtual DeviceInfo info() const = 0;
  /// Whether it is the CPU, whose addresses the host may follow.
  virtual bool isHost() const { return false; }

  /// Zeroed, and aligned to at least 32 bytes. On the CPU, pages that are never touched cost no memory.
  template <class T>
  Buffer<T> allocate(std::size_t size) {
    return {allocateBytes(std::max<std::size_t>(size, 1) * sizeof(T)), size};
  }
  /// Replaces a buffer that is too small, and what it held, with one that has room to spare.
  template <class T>
  void reserve(Buffer<T>& buffer, std::size_t size) {
    if (buffer.size() < size || buffer.size() == 0) buffer = allocate<T>(size + size / 2 + 1);
  }

  /// As `store`, into a buffer that is kept from call to call.
  template <class T>
  void replace(Buffer<T>& buffer, const std::vector<T>& values) {
    reserve(buffer, values.size());
    upload(buffer.from(0), values);
  }

  template <class T>
  Buffer<T> store(const std::vector<T>& values) {
    Buffer<T> buffer = allocate<T>(values.size());
    upload(buffer.from(0), values);
    return buffer;
  }
  template <class T>
  void upload(Span<T> target, const std::vector<T>& values) {
    if (!values.empty()) uploadBytes(target.at, values.data(), values.size() * sizeof(T));
  }
  template <class T>
  std::vector<T> download(Span<T> source, std::size_t size) {
    std::vector<T> values(size);
    if (size > 0) downloadBytes(values.data(), source.at, size * sizeof(T));
    return values;
  }
  template <class T>
  std::vector<T> download(const Buffer<T>& source) {
    return download(source.from(0), source.size());
  }
  /// What `download` would give now, without the wait.
  template <class T>
  Readback<T> readBack(Span<T> source, std::size_t size) {
    Readback<T> result;
    if (size == 0) return result;
    result.device_ = this;
    result.values_->reset();
    readBackBytes(source.at, size * sizeof(T), [values = result.values_, size](const void* bytes) {
      std::memcpy(static_cast<void*>(values->emplace(size).data()), bytes, size * sizeof(T));
    });
    return result;
  }
  /// Starts a GPU on the work so far. The readbacks among it then come without a wait for later work, so the
  /// host can act on them while that keeps the GPU busy.
  virtual void sendReadbacks() {}
  template <class T>
  void clear(const Buffer<T>& buffer) {
    if (buffer.size() > 0) clearBytes(buffer.from(0).at, buffer.size() * sizeof(T));
  }

  /// Runs the kernel that takes `Args` once for each item.
  template <class Args>
  void run(const Args& args, Count count) {
    if (log_ != nullptr) log_->push_back({&kernelFor(args), count});
    dispatch(kernelFor(args), &args, count);
  }
  /// Two passes that a GPU makes in one dispatch; see FUSED_KERNEL. A CPU has a SIMD build of each.
  template <class Args>
  void runFused(const Args& args, Count count) {
    if (!isHost()) return run(args, count);
    run(args.first, count);
    run(args.second, count);
  }

  /// Exclusive prefix sums, and then the total: `sums` gets `count` + 1 entries. It may be `values`.
  virtual void scan(Uints values, Uints sums, Count count) = 0;

  /// Stable counting sort of keys below `bins`. `order[i]` is the item that comes i-th, and bin b
  /// holds the places from `starts[b]` up to `starts[b + 1]`.
  virtual void sort(Uints keys, Count count, Uints order, Uints starts, Count bins) = 0;

  /// A GPU is given the expected rounds and then whatever follows, with no wait. Spare rounds switch
  /// themselves off. If they were too few, what follows does; the next wait then adds rounds and gives that
  /// work again. Until then the caller keeps the loop, and leaves alone what its body reads on the host.
  virtual void repeat(const std::shared_ptr<const DeviceLoop>& loop) = 0;

  /// A fence: returns once all the work given so far is done.
  virtual void finish() = 0;

  /// Use `Ordered`.
  Ordering ordering() const { return ordering_; }
  void setOrdering(Ordering ordering) noexcept { ordering_ = ordering; }

  /// Null unless `info().rayPipeline`.
  virtual RayHardware* rayHardware() { return nullptr; }
  /// Null unless it is the host's own GPU.
  virtual HostSharing* hostSharing() { return nullptr; }

  /// They run the CPU's kernels, and for any device the host's loops. At first there is one for each core.
  WorkerPool& workers() const { return *workers_; }
  void setWorkers(uint count, const TaskSystem& tasks);

  /// The processes that share its simulation. At first it is alone.
  Ranks& ranks() { return ranks_; }
  bool isSplit() const { return ranks_.areSeveral(); }
  /// Whether the host reads results as they come: on a CPU that costs no wait, and ranks must do so anyway.
  bool readsAtOnce() const { return isSplit() || isHost(); }
  /// As `Ranks::merge`.
  template <class T>
  void merge(Span<T> values, std::size_t size) {
    if (!isSplit()) return;
    std::vector<T> merged = download(values, size);
    ranks_.merge(merged);
    upload(values, merged);
  }
  /// Of those of all ranks, as ExactSum makes it. Waits.
  double sumOverRanks(Floats values, std::size_t size);

  /// Stages do not nest. Use `Stage`.
  virtual void beginStage(const char* name) = 0;
  virtual void endStage() noexcept = 0;
  /// Running totals, in order of first use. Calls `finish`.
  virtual std::vector<StageSeconds> stageTimes() = 0;
  virtual WorkCounts counts() const = 0;
  /// Each `run` is added to `log`, unless that is null.
  void setLog(std::vector<KernelRun>* log) { log_ = log; }

 private:
  template <class T>
  friend class Readback;

  /// Waits for as little as brings it.
  virtual void awaitReadback(const std::function<bool()>& /*hasCome*/) {}
  virtual Allocation allocateBytes(std::size_t bytes) = 0;
  virtual void uploadBytes(void* target, const void* source, std::size_t bytes) = 0;
  virtual void downloadBytes(void* target, const void* source, std::size_t bytes) = 0;
  virtual void readBackBytes(const void* source, std::size_t bytes,
                             std::function<void(const void*)> take) = 0;
  virtual void clearBytes(void* target, std::size_t bytes) = 0;
  virtual void dispatch(const Kernel& kernel, const void* args, Count count) = 0;

  std::unique_ptr<WorkerPool> workers_;
  Ranks ranks_;
  Ordering ordering_ = Ordering::usual;
  std::vector<KernelRun>* log_ = nullptr;
};

template <class T>
const std::vector<T>& Readback<T>::get() const {
  if (!*values_) device_->awaitReadback([values = values_] { return values->has_value(); });
  return values_->value();
}

/// Times, and labels for GPU debuggers, the work given to a device while it lives.
class Stage {
 public:
  Stage(Device& device, const char* name) : device_(device) { device.beginStage(name); }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() { device_.endStage(); }

 private:
  Device& device_;
};

/// Gives an ordering to the work given to a device while it lives.
class Ordered {
 public:
  Ordered(Device& device, Ordering ordering) : device_(device), before_(device.ordering()) {
    device.setOrdering(ordering);
  }
  Ordered(const Ordered&) = delete;
  Ordered& operator=(const Ordered&) = delete;
  ~Ordered() { device_.setOrdering(before_); }

 private:
  Device& device_;
  Ordering before_;
};

/// Throws DeviceError when the kind asked for is missing. Unlike a World, `automatic` here takes a GPU
/// unchecked.
std::unique_ptr<Device> openDevice(const DeviceOptions& options);

}  // namespace meniscus
