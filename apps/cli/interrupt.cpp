#include "interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "console.h"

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

/// Is never destroyed, since the watching thread outlives `main`.
struct Watch {
  std::mutex mutex;
  bool isAbandonable = false;
  std::function<void()> save;
};

Watch& watch() {
  static auto* const instance = new Watch;
  return *instance;
}

void setAbandonable(bool isAbandonable) {
  const std::scoped_lock lock(watch().mutex);
  watch().isAbandonable = isAbandonable;
}

[[noreturn]] void watchForInterrupts() {
  using namespace std::chrono_literals;
  while (!interrupted()) std::this_thread::sleep_for(200ms);
  for (std::this_thread::sleep_for(2s);; std::this_thread::sleep_for(10ms)) {
    // Held to the end, so that work that returns just now goes no further.
    const std::scoped_lock lock(watch().mutex);
    if (!watch().isAbandonable) continue;
    if (watch().save) watch().save();
    printError("interrupted");
    std::fflush(stdout);
    std::_Exit(1);
  }
}

}  // namespace

void catchInterrupts() {
  static std::once_flag started;
  try {
    std::call_once(started, [] { std::thread(watchForInterrupts).detach(); });
  } catch (const std::system_error&) {
    return;  // With no thread to spare, the signals end the program at once, as they did before this call.
  }
  struct sigaction action {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  for (int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool interrupted() { return firstSignalMilliseconds != never; }

void runAbandonably(const std::function<void()>& work) {
  setAbandonable(true);
  try {
    work();
  } catch (...) {
    setAbandonable(false);
    throw;
  }
  setAbandonable(false);
}

OnAbandon::OnAbandon(std::function<void()> save) { watch().save = std::move(save); }
OnAbandon::~OnAbandon() { watch().save = nullptr; }

}  // namespace meniscus::cli
