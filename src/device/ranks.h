// The processes that share a simulation. Every rank calls each method in the same order; alone, none does
// anything. Whatever the host decides by must come from here, since ranks may have devices that round
// differently.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "kernel/dialect.h"
#include "meniscus/ranks.h"

namespace meniscus {

class Ranks {
 public:
  explicit Ranks(Communicator* communicator = nullptr);

  uint rank() const { return rank_; }
  uint size() const { return size_; }
  bool areSeveral() const { return size_ > 1; }
  bool isFirst() const { return rank_ == 0; }

  void sum(std::span<std::uint64_t> values);
  std::uint64_t sum(std::uint64_t value) { return sum({&value, 1}), value; }
  void max(std::span<uint> values);
  bool any(bool holds);

  /// Of elements that at most one rank has set, and the others have left zero.
  template <class T>
  void merge(std::vector<T>& values) {
    max({reinterpret_cast<uint*>(values.data()), values.size() * wordsOf<T>()});
  }
  template <class T>
  std::vector<T> fromFirst(std::vector<T> values) {
    if (!isFirst() && !values.empty())
      std::memset(static_cast<void*>(values.data()), 0, values.size() * sizeof(T));
    merge(values);
    return values;
  }
  /// Those of all ranks, in their order.
  template <class T>
  std::vector<T> gather(const std::vector<T>& own) {
    return areSeveral() ? gather(own, startsOf(own.size() * wordsOf<T>())) : own;
  }
  /// Where all know the word at which each rank's start.
  template <class T>
  std::vector<T> gather(const std::vector<T>& own, const std::vector<std::uint64_t>& starts) {
    std::vector<T> all(starts.back() / wordsOf<T>());
    std::copy(own.begin(), own.end(), all.begin() + starts[rank_] / wordsOf<T>());
    gatherWords({reinterpret_cast<uint*>(all.data()), starts.back()}, starts);
    return all;
  }
  /// The sum of the counts of the ranks before each, and then of all.
  std::vector<std::uint64_t> startsOf(std::uint64_t count);
  /// That of the first rank that has one.
  std::optional<std::string> firstOf(const std::optional<std::string>& text);
  /// See `runTogether`.
  void together(const std::function<void()>& work);

  /// These two concern only the ranks that they name.
  void beginExchange(std::vector<Communicator::Message> sends, std::vector<Communicator::Message> receives);
  void finishExchange();
  /// Gives `counts[r]` to rank r, and leaves there what that has given.
  void tradeCounts(std::span<std::uint64_t> counts);

  /// After each sort.
  void noteBalance(double largestOverMean);
  SplitCosts costs();

 private:
  template <class T>
  static constexpr std::size_t wordsOf() {
    static_assert(sizeof(T) % sizeof(uint) == 0);
    return sizeof(T) / sizeof(uint);  // NOLINT(bugprone-sizeof-expression): T may be uint
  }
  void gatherWords(std::span<uint> words, std::span<const std::uint64_t> starts);
  template <class Call>
  void callAll(std::size_t bytes, const Call& call);

  Communicator* communicator_;
  uint rank_;
  uint size_;
  SplitCosts costs_;
  std::uint64_t balances_ = 0;
};

}  // namespace meniscus
