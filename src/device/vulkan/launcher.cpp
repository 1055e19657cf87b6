#include "device/vulkan/launcher.h"

#include <utility>

#include "device/vulkan/commands.h"
#include "device/vulkan/primitives.h"

namespace meniscus::vulkan {
namespace {

// Watchdogs reset a GPU after about 2 s, and the slowest GPUs are still several cores fast.
constexpr double longestDispatchCoreNanoseconds = 2e9;

// A path costs several times its estimate in glass or in a scattering liquid.
constexpr double marginForRays = 8;

// More threads than any card runs at once. Where the host does not know the count, these stride over the
// items; the idle ones cost less than a dispatch that would size the launch.
constexpr uint mostThreadsForUnknownCount = 1 << 19;

constexpr std::size_t mostTransfersAtOnce = 256;

/// In whole workgroups.
uint mostItemsAtOnce(const Kernel& kernel) {
  const double nanoseconds =
      max(kernel.nanosecondsPerItem, 1u) * (kernel.rayGeneration != nullptr ? marginForRays : 1);
  return (static_cast<uint>(longestDispatchCoreNanoseconds / nanoseconds) / workgroupSize + 1) *
         workgroupSize;
}

/// Items are independent, so only the last piece needs a barrier after it.
template <class Record>
void forEachPiece(const Kernel& kernel, Count count, uint longest, const Record& record) {
  const DispatchRange whole = rangeOf(count, {});
  for (DispatchRange piece = whole; piece.first < whole.most; piece.first = piece.most) {
    piece.most = piece.first + min(whole.most - piece.first, longest);
    if (piece.scale != 0) piece.largestCounter = piece.most / piece.scale;
    record(piece, double(piece.most - piece.first) * kernel.nanosecondsPerItem,
           piece.most == whole.most ? Then::barrier : Then::nothing);
  }
}

Uints wordsAt(VkDeviceAddress address) { return {std::bit_cast<uint*>(address)}; }

}  // namespace

void Launcher::setCondition(Condition condition) {
  flush();
  condition_ = condition;
}

void Launcher::launch(const Kernel& kernel, const void* args, Count count) {
  flush();
  dispatch(kernel, args, count);
}

void Launcher::dispatch(const Kernel& kernel, const void* args, Count count) {
  forEachPiece(kernel, count, mostItemsAtOnce(kernel),
               [&](const DispatchRange& piece, double cost, Then then) {
                 VkPipeline pipeline = gpu_.pipelineFor(kernel);
                 const Place header = stash(kernel, args, piece, workgroupsFor(kernel, piece));
                 stream_.record(cost,
                                Launch{pipeline,
                                       gpu_.pipelineLayout(),
                                       {header.address + sizeof(DispatchHeader), header.address},
                                       header.buffer,
                                       header.offset + offsetof(DispatchHeader, workgroups)},
                                then);
               });
}

/// Items beyond a count on the device are launched too, and end at once.
void Launcher::launchRays(const Kernel& kernel, const void* args, Count count, RayPipelines& pipelines,
                          VkDeviceAddress contexts) {
  flush();
  const uint longest = min(mostItemsAtOnce(kernel), pipelines.widestLaunch());
  forEachPiece(kernel, count, longest, [&](const DispatchRange& piece, double cost, Then then) {
    const RayPipeline& pipeline = pipelines.pipelineFor(kernel);
    const VkDeviceAddress header = stash(kernel, args, piece, 0).address;
    const RayPushConstants pushed{{header + sizeof(DispatchHeader), header}, contexts};
    // Items beyond the range end at once, and a round number of them needs a new recording less often.
    const uint items = piece.most - piece.first;
    const auto launched =
        min(uint(roundedUp(items, max(std::bit_floor(items) / 4, 1u))), pipelines.widestLaunch());
    stream_.record(cost, TraceRays{&pipeline, pipelines.layout(), pushed, launched}, then);
  });
}

uint Launcher::workgroupsFor(const Kernel& kernel, const DispatchRange& range) const {
  const uint items = range.most - range.first;
  uint workgroups = kernel.isWide ? items : (items - 1) / workgroupSize + 1;
  if (range.scale != 0 && gpu_.adapter().info.software) {
    // lavapipe pays much for an idle workgroup. But it ends a thread's loops after 65,535 rounds in all.
    workgroups = (workgroups - 1) / clamp(256 / max(kernel.nanosecondsPerItem, 1u), 4u, 32u) + 1;
  } else if (range.scale != 0) {
    workgroups =
        min(workgroups, mostThreadsForUnknownCount / (kernel.isWide ? widestWorkgroup : workgroupSize));
  }
  return std::min({workgroups, gpu_.adapter().limits.maxComputeWorkGroupCount[0], 1u << 24});
}

Place Launcher::stash(const Kernel& kernel, const void* args, DispatchRange range, uint workgroups) {
  const Place place = stream_.takeFromRing(sizeof(DispatchHeader) + kernel.argumentBytes);
  const Uints zeros = wordsAt(place.address + offsetof(DispatchHeader, zeros));
  if (range.scale == 0) range.counter = zeros;
  const DispatchHeader header{.range = range,
                              .condition = condition_.words.at != nullptr ? condition_.words : zeros,
                              .ifAbove = condition_.ifAbove,
                              .workgroups = {workgroups, 1, 1},
                              .zeros = uvec2(0)};
  std::memcpy(place.mapped, &header, sizeof(header));
  std::memcpy(place.mapped + sizeof(header), args, kernel.argumentBytes);
  return place;
}

void Launcher::upload(VkDeviceAddress target, const void* source, std::size_t bytes) {
  makeWayFor({Source::host, target, 0, bytes});
  transfers_.push_back({Source::host, target, uploaded_.size(), bytes});
  const auto* first = static_cast<const std::byte*>(source);
  uploaded_.insert(uploaded_.end(), first, first + bytes);
}

void Launcher::copy(VkDeviceAddress target, VkDeviceAddress source, std::size_t bytes) {
  makeWayFor({Source::device, target, source, bytes});
  transfers_.push_back({Source::device, target, source, bytes});
}

void Launcher::clear(VkDeviceAddress target, std::size_t bytes) {
  makeWayFor({Source::zeros, target, 0, bytes});
  transfers_.push_back({Source::zeros, target, 0, bytes});
}

/// Those of one dispatch run in no order.
void Launcher::makeWayFor(const Transfer& next) {
  const auto touches = [](const Transfer& any, const Transfer& writer) {
    const auto meets = [&](VkDeviceAddress first) {
      return first < writer.target + writer.bytes && writer.target < first + any.bytes;
    };
    return meets(any.target) || (any.kind == Source::device && meets(any.source));
  };
  if (transfers_.size() == mostTransfersAtOnce || uploaded_.size() > largestTransfer ||
      std::ranges::any_of(
          transfers_, [&](const Transfer& other) { return touches(other, next) || touches(next, other); }))
    flush();
}

void Launcher::flush() {
  if (transfers_.empty()) return;
  const std::vector<Transfer> transfers = std::exchange(transfers_, {});
  const std::vector<std::byte> uploaded = std::exchange(uploaded_, {});
  const std::size_t listBytes = transfers.size() * sizeof(WordTransfer);
  const Place place = stream_.takeForUpload(listBytes + uploaded.size());

  std::vector<WordTransfer> list;
  uint words = 0;
  for (const auto& [kind, target, source, bytes] : transfers) {
    const VkDeviceAddress from = kind == Source::host     ? place.address + listBytes + source
                                 : kind == Source::device ? source
                                                          : target;
    list.push_back({wordsAt(target), wordsAt(from), words, kind == Source::zeros});
    words += bytes / sizeof(uint);
  }
  std::memcpy(place.mapped, list.data(), listBytes);
  std::ranges::copy(uploaded, place.mapped + listBytes);
  const TransferWordsArgs args{.transfers = {std::bit_cast<WordTransfer*>(place.address)},
                               .count = uint(list.size())};
  dispatch(kernelFor(args), &args, words);
}

}  // namespace meniscus::vulkan
