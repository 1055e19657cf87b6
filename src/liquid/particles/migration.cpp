#include "liquid/particles/migration.h"

#include <numeric>

#include "liquid/particles/migration_kernels.h"

namespace meniscus {

PlacesByRank Migration::findLeavers(const Particles& particles, uint count, const Tiles& tiles) {
  const TileTable& table = tiles.table();
  std::vector<uint> owners(table.slotCount(), device_->ranks().rank());
  for (uint i = 0; i < table.size(); ++i)
    owners[table.slots()[i]] = tiles.bisection().ownerOf(table.tiles()[i]);
  device_->replace(ownersOfSlots_, owners);

  uint found = 1024;
  do {
    device_->reserve(found_, 2 * std::size_t{found} + 1);
    device_->upload(found_.from(0), {0u});
    device_->run(FindLeaversArgs{.particles = particles,
                                 .owners = tiles.partition(),
                                 .ownersOfSlots = ownersOfSlots_,
                                 .leavers = found_,
                                 .count = count,
                                 .mostLeavers = uint((found_.size() - 1) / 2)},
                 (count + particlesPerSearch - 1) / particlesPerSearch);
    found = device_->download(found_.from(0), 1)[0];
  } while (2 * std::size_t{found} >= found_.size());

  const std::vector<uint> pairs = device_->download(found_.from(1), 2 * std::size_t{found});
  PlacesByRank leavers;
  for (std::size_t i = 0; i < pairs.size(); i += 2) leavers[pairs[i]].push_back(pairs[i + 1]);
  for (auto& [rank, places] : leavers) std::ranges::sort(places);
  return leavers;
}

void Migration::pack(const PlacesByRank& leavers, const std::vector<PlacedWords>& arrays, uint headWords) {
  route_.assign(*device_, leavers);
  recordWords_ = headWords_ = headWords;
  for (const PlacedWords& array : arrays) recordWords_ += array.size * array.components;
  exchange_ = Exchange(*device_);  // A rebalance must not leave its large buffers behind.
  records_ = exchange_.outgoing(std::size_t{route_.size} * recordWords_);
  for (uint first = headWords; const PlacedWords& array : arrays) {
    device_->run(PackWordsArgs{.packing = {array, route_.places, Uints{records_.at + first}, recordWords_}},
                 route_.size);
    first += array.size * array.components;
  }
}

uint Migration::trade() {
  std::vector<std::uint64_t> counts(device_->ranks().size());
  for (const auto& [rank, count] : route_.counts) counts[rank] = count;
  device_->ranks().tradeCounts(counts);
  Exchange::Counts receives;
  for (uint rank = 0; rank < counts.size(); ++rank) receives.emplace_back(rank, counts[rank]);
  exchange_.begin(route_.counts, receives, recordWords_);
  records_ = exchange_.finish();
  return std::reduce(counts.begin(), counts.end());
}

void Migration::unpack(const std::vector<PlacedWords>& arrays, const std::vector<uint>& places) {
  route_.assign(*device_, {{0, places}});
  for (uint first = headWords_; const PlacedWords& array : arrays) {
    device_->run(UnpackWordsArgs{.packing = {array, route_.places, Uints{records_.at + first}, recordWords_}},
                 route_.size);
    first += array.size * array.components;
  }
}

}  // namespace meniscus
