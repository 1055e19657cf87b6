#include "device/cpu/primitives.h"

#include <array>
#include <numeric>
#include <utility>

#include "device/cpu/parallel.h"

namespace meniscus {
namespace {

// A sort keeps a histogram for each part, and memory bandwidth limits both primitives before this.
constexpr uint mostParts = 8;

/// Equal shares of [0, count), one to a thread.
class Parts {
 public:
  Parts(uint count, uint leastItems)
      : count_(count), size_(clamp(count / leastItems, 1u, min(threadCount(), mostParts))) {}

  uint size() const { return size_; }

  template <class Body>
  void forEach(const Body& body) const {
    parallelRanges(size_, 1'000'000, [&](uint first, uint last) {
      for (uint part = first; part < last; ++part) body(part, start(part), start(part + 1));
    });
  }

 private:
  uint start(uint part) const { return std::uint64_t{count_} * part / size_; }

  uint count_;
  uint size_;
};

uint scanSerially(const uint* values, uint* sums, uint begin, uint end, uint total) {
  for (uint i = begin; i < end; ++i) {
    const uint value = values[i];
    sums[i] = total;
    total += value;
  }
  return total;
}

}  // namespace

void scanOnCpu(const uint* values, uint* sums, uint count) {
  const Parts parts(count, 1 << 17);
  std::array<uint, mostParts> totals{};
  if (parts.size() > 1) {
    parts.forEach(
        [&](uint part, uint begin, uint end) { totals[part] = std::reduce(values + begin, values + end); });
    scanSerially(totals.data(), totals.data(), 0, parts.size(), 0);
  }
  parts.forEach([&](uint part, uint begin, uint end) {
    totals[part] = scanSerially(values, sums, begin, end, totals[part]);
  });
  sums[count] = totals[parts.size() - 1];
}

void sortOnCpu(const uint* keys, uint count, uint* order, uint* starts, uint bins,
               std::vector<uint>& scratch) {
  const Parts parts(count, 1 << 14);
  // Keys are nearly in order, so a part's histogram need cover few of the bins.
  struct Histogram {
    std::size_t firstBin = 0;
    std::size_t endBin = 0;
    uint* counts = nullptr;
  };
  std::array<Histogram, mostParts> histograms{{{0, bins}}};
  if (parts.size() > 1) {
    parts.forEach([&](uint part, uint begin, uint end) {
      int least = int(keys[begin]);  // Signed, which any SIMD can compare.
      int most = least;
      for (std::size_t i = begin; i < end; ++i) {
        least = std::min(least, int(keys[i]));
        most = std::max(most, int(keys[i]));
      }
      histograms[part] = {std::size_t(least), std::size_t(most) + 1};
    });
  }
  std::size_t size = 0;
  for (const Histogram& histogram : histograms) size += histogram.endBin - histogram.firstBin;
  if (size > scratch.size()) {
    scratch = std::vector<uint>();  // Or both would be there at once.
    scratch.resize(size + size / 16);
  }
  for (uint* next = scratch.data(); Histogram & histogram : histograms)
    histogram.counts = std::exchange(next, next + (histogram.endBin - histogram.firstBin));

  parts.forEach([&](uint part, uint begin, uint end) {
    const auto [firstBin, endBin, counts] = histograms[part];
    std::fill_n(counts, endBin - firstBin, 0);
    for (uint i = begin; i < end; ++i) ++counts[keys[i] - firstBin];
  });

  // Each part's count becomes its offset within the bin; earlier parts go first, so the sort is stable.
  parallelRanges(bins, 1, [&](std::size_t begin, std::size_t end) {
    std::fill(starts + begin, starts + end, 0);
    for (const auto [firstBin, endBin, counts] : histograms) {
      for (std::size_t bin = std::max(begin, firstBin); bin < std::min(end, endBin); ++bin)
        starts[bin] += std::exchange(counts[bin - firstBin], starts[bin]);
    }
  });
  scanOnCpu(starts, starts, bins);

  parts.forEach([&](uint part, uint begin, uint end) {
    const auto [firstBin, endBin, offsets] = histograms[part];
    for (std::size_t bin = firstBin; bin < endBin; ++bin) offsets[bin - firstBin] += starts[bin];
    for (uint i = begin; i < end; ++i) order[offsets[keys[i] - firstBin]++] = i;
  });
}

}  // namespace meniscus
