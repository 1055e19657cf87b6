#include "device/cpu/crew.h"

#include <tbb/info.h>

#include <thread>
#include <utility>

namespace meniscus {
namespace {

thread_local Crew* currentCrew = nullptr;

// Each is about 0.1 ms: longer than the serial parts of a step, and than a last piece usually takes.
constexpr int yieldsBeforeLeaving = 400;
constexpr int looksBeforeYielding = 200'000;

}  // namespace

WithCrew::WithCrew(Crew* crew) : before_(std::exchange(currentCrew, crew)) {}
WithCrew::~WithCrew() { currentCrew = before_; }
Crew* WithCrew::current() { return currentCrew; }

Crew::Crew(uint members) : shares_(members), arena_(members) {
  if (members > uint(tbb::info::default_concurrency()))
    oversubscription_.emplace(tbb::global_control::max_allowed_parallelism, members);
}

Crew::~Crew() noexcept {
  arena_.execute([&] { tasks_.wait(); });
}

void Crew::run(uint count, uint grain, const void* context, RangeBody body) {
  context_ = context;
  body_ = body;
  grain_.store(grain, std::memory_order_relaxed);
  unfinished_.store(count, std::memory_order_relaxed);
  const uint needed = clamp(count / grain, 1u, size());
  const auto cut = [&](uint member) { return uint(std::uint64_t{count} * member / needed); };
  for (uint member = needed; member-- > 0;)
    shares_[member].untaken.store({cut(member), cut(member + 1)}, std::memory_order_release);
  summonHelpers();

  const WithCrew forNestedLoops(nullptr);
  work(0);
  for (int looks = 0; unfinished_.load(std::memory_order_acquire) > 0;) {
    if (looks == looksBeforeYielding) std::this_thread::yield();
    looks = min(looks + 1, looksBeforeYielding);
  }
  if (!hasFailed_.test()) return;
  hasFailed_.clear();
  std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::summonHelpers() {
  for (; helpers_ + 1 < size(); ++helpers_) {
    arena_.execute([&] { tasks_.run([this] { linger(tbb::this_task_arena::current_thread_index()); }); });
  }
}

void Crew::linger(uint member) {
  for (int yields = 0; yields < yieldsBeforeLeaving; ++yields) {
    if (const Range own = shares_[member].untaken.load(std::memory_order_relaxed); own.begin < own.end)
      yields = 0;
    if (yields == 0) work(member);
    std::this_thread::yield();
  }
  --helpers_;
}

void Crew::work(uint member) {
  uint finished = 0;
  for (uint turn = 0; turn < size(); ++turn) {
    Share& share = shares_[(member + turn) % size()];
    const End end = turn == 0 ? End::front : End::back;
    for (Range piece = take(share, end); piece.begin < piece.end; piece = take(share, end)) {
      try {
        body_(context_, piece.begin, piece.end);
      } catch (...) {
        if (!hasFailed_.test_and_set()) failure_ = std::current_exception();
      }
      finished += piece.end - piece.begin;
    }
  }
  if (finished > 0) unfinished_.fetch_sub(finished, std::memory_order_release);
}

/// Pieces shrink towards the end, so that members finish together.
Crew::Range Crew::take(Share& share, End end) {
  Range untaken = share.untaken.load(std::memory_order_relaxed);
  while (untaken.begin < untaken.end) {
    const uint left = untaken.end - untaken.begin;
    const uint grain = grain_.load(std::memory_order_relaxed);
    const uint size = min(clamp(left / 3, grain, 64 * grain), left);
    const uint cut = end == End::front ? untaken.begin + size : untaken.end - size;
    const Range front{untaken.begin, cut};
    const Range back{cut, untaken.end};
    if (share.untaken.compare_exchange_weak(untaken, end == End::front ? back : front,
                                            std::memory_order_acquire))
      return end == End::front ? front : back;
  }
  return {};
}

}  // namespace meniscus
