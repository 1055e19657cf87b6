// Ranks as threads of one process, so that splitting is tested without MPI.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <barrier>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "meniscus/ranks.h"

namespace meniscus::test {

class ThreadRank : public Communicator {
 public:
  struct Shared {
    explicit Shared(int size) : barrier(size), offers(size) {}

    std::barrier<> barrier;
    std::vector<std::vector<std::uint64_t>> offers;
    std::mutex mutex;
    std::condition_variable hasMail;
    std::map<std::pair<int, int>, std::deque<std::vector<std::uint32_t>>> mail;
  };

  ThreadRank(Shared& shared, int rank) : shared_(&shared), rank_(rank) {}

  int rank() const override { return rank_; }
  int size() const override { return int(shared_->offers.size()); }

  void beginExchange(std::span<const Message> sends, std::span<const Message> receives) override {
    const std::scoped_lock lock(shared_->mutex);
    for (const auto& [other, words] : sends)
      shared_->mail[{rank_, other}].emplace_back(words.begin(), words.end());
    receives_.assign(receives.begin(), receives.end());
    shared_->hasMail.notify_all();
  }

  void finishExchange() override {
    std::unique_lock lock(shared_->mutex);
    for (const Message& message : receives_) {
      auto& box = shared_->mail[{message.rank, rank_}];
      shared_->hasMail.wait(lock, [&] { return !box.empty(); });
      require(box.front().size() == message.words.size());
      std::ranges::copy(box.front(), message.words.begin());
      box.pop_front();
    }
  }

  void allSum(std::span<std::uint64_t> values) override {
    withOffers(values, [&](int other, std::size_t i, std::uint64_t value) {
      values[i] += other == rank_ ? 0 : value;
    });
  }
  void allMax(std::span<std::uint32_t> values) override {
    withOffers(values,
               [&](int, std::size_t i, std::uint32_t value) { values[i] = std::max(values[i], value); });
  }
  void allToAll(std::span<std::uint64_t> values) override {
    withOffers(values, [&](int other, std::size_t i, std::uint64_t value) {
      if (int(i) == rank_) values[other] = value;
    });
  }
  void allGather(std::span<std::uint32_t> words, std::span<const std::uint64_t> starts) override {
    withOffers(words, [&](int other, std::size_t i, std::uint32_t word) {
      if (i >= starts[other] && i < starts[other + 1]) words[i] = word;
    });
  }

 private:
  /// The other threads could not be stopped in any other way.
  static void require(bool agrees) {
    if (agrees) return;
    ADD_FAILURE() << "ranks disagree on the size of a message";
    std::abort();
  }

  template <class T, class Take>
  void withOffers(std::span<T> own, const Take& take) {
    shared_->offers[rank_].assign(own.begin(), own.end());
    shared_->barrier.arrive_and_wait();
    for (int other = 0; other < size(); ++other) {
      require(shared_->offers[other].size() == own.size());
      for (std::size_t i = 0; i < own.size(); ++i) take(other, i, T(shared_->offers[other][i]));
    }
    shared_->barrier.arrive_and_wait();
  }

  Shared* shared_;
  int rank_;
  std::vector<Message> receives_;
};

/// Calls `work(communicator)` on each, and returns their results.
template <class Work>
auto onRanks(int size, const Work& work) {
  ThreadRank::Shared shared(size);
  std::vector<decltype(work(nullptr))> results(size);
  std::vector<std::jthread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank communicator(shared, rank);
      results[rank] = work(&communicator);
    });
  }
  threads.clear();
  return results;
}

}  // namespace meniscus::test
