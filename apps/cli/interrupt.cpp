#include "interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <initializer_list>

namespace meniscus::cli {
namespace {

constexpr std::int64_t never = -1;
std::atomic<std::int64_t> firstSignalMilliseconds = never;
static_assert(decltype(firstSignalMilliseconds)::is_always_lock_free);

void onSignal(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = std::int64_t{clock.tv_sec} * 1000 + clock.tv_nsec / 1'000'000;
  std::int64_t first = never;
  // `timeout` and other wrappers deliver one request twice in a row, which is not impatience.
  if (firstSignalMilliseconds.compare_exchange_strong(first, now) || now - first < 1000) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void catchInterrupts() {
  struct sigaction action {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  for (int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool interrupted() { return firstSignalMilliseconds != never; }

}  // namespace meniscus::cli
