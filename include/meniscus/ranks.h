// One simulation in several processes; docs/many-machines.md has the rules. The library itself links no MPI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "meniscus/api.h"

namespace meniscus {

/// The calls of MPI that a split world makes. They come from the thread that calls the world.
class MENISCUS_API Communicator {
 public:
  struct Message {
    int rank;  ///< The other end, which may be the rank itself.
    std::span<std::uint32_t> words;
  };

  virtual ~Communicator() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  /// MPI_Irecv and MPI_Isend, with at most one message each way for each rank; and then MPI_Waitall.
  virtual void beginExchange(std::span<const Message> sends, std::span<const Message> receives) = 0;
  virtual void finishExchange() = 0;

  /// MPI_Allreduce, in place.
  virtual void allSum(std::span<std::uint64_t> values) = 0;
  virtual void allMax(std::span<std::uint32_t> values) = 0;
  /// MPI_Alltoall, in place, of one value for each rank.
  virtual void allToAll(std::span<std::uint64_t> values) = 0;
  /// MPI_Allgatherv, in place. Rank r has filled the words from `starts[r]` to `starts[r + 1]`.
  virtual void allGather(std::span<std::uint32_t> words, std::span<const std::uint64_t> starts) = 0;
};

/// Every rank calls it, with work that does not communicate. If that throws on any, then all throw the first
/// one's error. Without a communicator it just calls `work`.
MENISCUS_API void runTogether(Communicator* ranks, const std::function<void()>& work);

/// What splitting has cost since the world was made.
struct SplitCosts {
  double waiting = 0;  ///< Seconds spent in the communicator: the mean over the ranks.
  /// The most particles on one rank, over the mean: in the mean over the steps, and in the worst one.
  double balance = 1;
  double worstBalance = 1;
  std::uint64_t messages = 0;  ///< These two are sent to neighbours by the rank that sends most.
  std::uint64_t bytes = 0;
  std::uint64_t globalSums = 0;  ///< And other calls that all ranks make together.
  std::uint64_t globalBytes = 0;
};

}  // namespace meniscus
