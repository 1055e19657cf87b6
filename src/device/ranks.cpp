#include "device/ranks.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/stopwatch.h"
#include "meniscus/error.h"

namespace meniscus {
namespace {

/// A letter for the kind of error, which callers tell apart, and then its message.
std::string describe(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const InputError& error) {
  return std::string("I") + error.what();
} catch (const OutputError& error) {
  return std::string("O") + error.what();
} catch (const MemoryError& error) {
  return std::string("M") + error.what();
} catch (const std::bad_alloc&) {
  return "Eout of memory; raise domain.cell, or use more machines";
} catch (const std::exception& error) {
  return std::string("E") + error.what();
}

[[noreturn]] void throwDescribed(const std::string& text) {
  if (text[0] == 'I') throw InputError(text.substr(1));
  if (text[0] == 'O') throw OutputError(text.substr(1));
  if (text[0] == 'M') throw MemoryError(text.substr(1));
  throw Error(text.substr(1));
}

}  // namespace

Ranks::Ranks(Communicator* communicator)
    : communicator_(communicator),
      rank_(communicator != nullptr ? communicator->rank() : 0),
      size_(communicator != nullptr ? communicator->size() : 1) {}

template <class Call>
void Ranks::callAll(std::size_t bytes, const Call& call) {
  if (!areSeveral() || bytes == 0) return;
  const Stopwatch stopwatch;
  call();
  costs_.waiting += stopwatch.seconds();
  ++costs_.globalSums;
  costs_.globalBytes += bytes;
}

void Ranks::sum(std::span<std::uint64_t> values) {
  callAll(values.size_bytes(), [&] { communicator_->allSum(values); });
}

void Ranks::max(std::span<uint> values) {
  callAll(values.size_bytes(), [&] { communicator_->allMax(values); });
}

void Ranks::gatherWords(std::span<uint> words, std::span<const std::uint64_t> starts) {
  callAll(words.size_bytes(), [&] { communicator_->allGather(words, starts); });
}

bool Ranks::any(bool holds) {
  uint word = holds ? 1 : 0;
  max({&word, 1});
  return word != 0;
}

std::vector<std::uint64_t> Ranks::startsOf(std::uint64_t count) {
  std::vector<std::uint64_t> starts(size_ + 1);
  std::fill(starts.begin() + rank_ + 1, starts.end(), count);
  sum(starts);
  return starts;
}

std::optional<std::string> Ranks::firstOf(const std::optional<std::string>& text) {
  std::vector<uint> letters;
  if (text) {
    letters.assign(text->begin(), text->end());
    letters.push_back(0);
  }
  letters = gather(letters);
  if (letters.empty()) return std::nullopt;
  return std::string(letters.begin(), std::ranges::find(letters, 0u));
}

void Ranks::together(const std::function<void()>& work) {
  if (!areSeveral()) return work();
  std::optional<std::string> own;
  try {
    work();
  } catch (const std::exception&) {
    own = describe(std::current_exception());
  }
  if (const std::optional<std::string> first = firstOf(own)) throwDescribed(*first);
}

void Ranks::beginExchange(std::vector<Communicator::Message> sends,
                          std::vector<Communicator::Message> receives) {
  for (auto* messages : {&sends, &receives})
    std::erase_if(*messages, [](const Communicator::Message& message) { return message.words.empty(); });
  const Stopwatch stopwatch;
  communicator_->beginExchange(sends, receives);
  costs_.waiting += stopwatch.seconds();
  costs_.messages += sends.size();
  for (const Communicator::Message& message : sends) costs_.bytes += message.words.size_bytes();
}

void Ranks::finishExchange() {
  const Stopwatch stopwatch;
  communicator_->finishExchange();
  costs_.waiting += stopwatch.seconds();
}

void Ranks::tradeCounts(std::span<std::uint64_t> counts) {
  callAll(counts.size_bytes(), [&] { communicator_->allToAll(counts); });
}

void Ranks::noteBalance(double largestOverMean) {
  costs_.balance += (largestOverMean - costs_.balance) / double(++balances_);
  costs_.worstBalance = std::max(costs_.worstBalance, largestOverMean);
}

SplitCosts Ranks::costs() {
  SplitCosts whole = costs_;
  whole.waiting = 0;
  for (const SplitCosts& other : gather(std::vector{costs_})) {
    whole.waiting += other.waiting / size_;
    whole.messages = std::max(whole.messages, other.messages);
    whole.bytes = std::max(whole.bytes, other.bytes);
  }
  return whole;
}

void runTogether(Communicator* ranks, const std::function<void()>& work) { Ranks(ranks).together(work); }

}  // namespace meniscus
