// Messages between ranks that both know what is to be sent.
#pragma once

#include <map>

#include "device/device.h"
#include "grid/exchange_kernels.h"

namespace meniscus {

/// The places whose words go to each other rank, or come from it. Both ends list them in the same order.
using PlacesByRank = std::map<uint, std::vector<uint>>;

/// Those lists, on a device.
struct Route {
  void assign(Device& device, const PlacesByRank& byRank);

  std::vector<std::pair<uint, uint>> counts;  ///< Each rank, and its number of places.
  uint size = 0;
  Buffer<uint> places;
};

/// `length` words together for each place.
inline PlacedWords wordsTogether(Uints words, uint length) {
  return {.words = words, .scale = length, .size = length, .stride = 1, .components = 1};
}

/// A structure of arrays.
inline PlacedWords wordsInStreams(Uints words, uint streams, uint stride) {
  return {.words = words, .scale = 1, .size = 1, .components = streams, .componentStride = stride};
}

class Exchange {
 public:
  using Counts = std::vector<std::pair<uint, uint>>;

  explicit Exchange(Device& device) : device_(&device) {}

  /// Room for the records that `begin` is to send.
  Uints outgoing(std::size_t words);
  void begin(const Counts& sends, const Counts& receives, uint recordWords);
  /// Returns the records that have come. They last until the next `begin`.
  Uints finish();

  /// With `clears`, what is sent becomes zero.
  void begin(const PlacedWords& array, const Route& sends, const Route& receives, bool clears = false);
  /// With an operation of exchange_kernels.h.
  void finish(const PlacedWords& array, const Route& receives, uint operation = replaceWords);

 private:
  Device* device_;
  Buffer<uint> outgoing_;
  Buffer<uint> incoming_;
  std::vector<uint> sent_;  ///< These two are a GPU's copies.
  std::vector<uint> received_;
};

}  // namespace meniscus
