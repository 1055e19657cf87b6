#include "device/vulkan/memory_pool.h"

namespace meniscus::vulkan {
namespace {

constexpr VkDeviceSize arrayAlignment = 64;
constexpr VkDeviceSize smallestBlock = 1 << 20;

}  // namespace

VkDeviceAddress MemoryPool::take(std::size_t bytes, CommandStream& stream) {
  const VkDeviceSize size = max(bytes, roundedUp(bytes, arrayAlignment));
  Block* block = nullptr;
  Ranges::iterator best;
  for (auto& [start, other] : blocks_) {
    for (auto gap = other.gaps.begin(); gap != other.gaps.end(); ++gap) {
      if (gap->second < size || (block != nullptr && gap->second >= best->second)) continue;
      block = &other;
      best = gap;
    }
  }
  if (block == nullptr) {
    block = &addBlock(max(size, size + arrayAlignment), stream);
    best = block->gaps.begin();
  }

  const auto [address, room] = *best;
  block->gaps.erase(best);
  if (room > size) block->gaps.emplace(address + size, room - size);
  ++block->arrays;
  arrays_.emplace(address, size);
  return address;
}

MemoryPool::Block& MemoryPool::addBlock(VkDeviceSize leastBytes, CommandStream& stream) {
  trim(stream, 0);
  VkDeviceSize total = 0;
  for (const auto& [start, block] : blocks_) total += block.buffer.front().bytes;
  Block block;
  try {
    block.buffer =
        stream.createBuffer(max(leastBytes, clamp(total, smallestBlock, largestShared)), MemoryUse::kernels);
  } catch (const OutOfMemory&) {
    block.buffer = stream.createBuffer(leastBytes, MemoryUse::kernels);
  }
  const VkDeviceAddress start = block.buffer.front().address;
  const VkDeviceAddress first = roundedUp(start, arrayAlignment);
  block.gaps.emplace(first, (start + block.buffer.front().bytes - first) / arrayAlignment * arrayAlignment);
  return blocks_.emplace(start, std::move(block)).first->second;
}

void MemoryPool::giveBack(VkDeviceAddress array) {
  Block& block = std::prev(blocks_.upper_bound(array))->second;
  --block.arrays;
  const auto gap = block.gaps.insert(arrays_.extract(array)).position;
  const auto joinNext = [&](Ranges::iterator low) {
    if (const auto next = block.gaps.extract(low->first + low->second)) low->second += next.mapped();
  };
  joinNext(gap);
  if (gap != block.gaps.begin()) joinNext(std::prev(gap));
}

void MemoryPool::trim(CommandStream& stream, VkDeviceSize keptBytes) {
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    Block& block = entry->second;
    if (block.arrays > 0) {
      ++entry;
    } else if (block.buffer.front().bytes <= keptBytes) {
      keptBytes = 0;
      ++entry;
    } else {
      stream.retire(block.buffer);
      entry = blocks_.erase(entry);
    }
  }
}

Place MemoryPool::placeOf(VkDeviceAddress address, std::size_t bytes) const {
  const auto after = arrays_.upper_bound(address);
  if (after == arrays_.begin() || address + bytes > std::prev(after)->first + std::prev(after)->second)
    throw DeviceError("an address lies outside the Vulkan device's arrays");
  const GpuBuffer& buffer = std::prev(blocks_.upper_bound(address))->second.buffer.front();
  return {buffer.handle.get(), address - buffer.address, address};
}

}  // namespace meniscus::vulkan
