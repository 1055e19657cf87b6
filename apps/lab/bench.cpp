#include "bench.h"
#include "platform/machine.h"

#include <SDL.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ctime>

namespace meniscus::lab {
namespace {

constexpr int memoryReadings = 10;

double residentMebibytes() { return double(residentBytes()) / (1 << 20); }

void printWaits(const char* name, std::vector<double> waits) {
  if (waits.empty()) return;
  std::ranges::sort(waits);
  fmt::print("{:<18}median {:.0f} ms, 95 % within {:.0f} ms, worst {:.0f} ms, of {}\n", name,
             1e3 * waits[waits.size() / 2], 1e3 * waits[waits.size() * 95 / 100], 1e3 * waits.back(),
             waits.size());
}

}  // namespace

Bench::Mark Bench::markOf(const Status& status, const Meters& meters) {
  return {now(), double(std::clock()) / CLOCKS_PER_SEC, status.water.measured.time, meters.rendered.total(),
          meters.interpolated.total()};
}

double Bench::act() {
  if (isSent_) return HUGE_VAL;
  if (now() < due_) return due_ - now();
  SDL_Event wheel{.wheel = {.type = SDL_MOUSEWHEEL, .y = windowWaits_.size() % 2 == 0 ? -1 : 1}};
  SDL_PushEvent(&wheel);
  isSent_ = true;
  return 0;
}

void Bench::observe(const Status& status, const Meters& meters, std::uint64_t posted, const Frame& shown) {
  const double settling = std::min(3.0, seconds_ / 4);  // While the governor finds its level.
  if (shown.number == 0) return;
  if (!firstPicture_) firstPicture_ = now();
  if (now() < *firstPicture_ + settling) return;
  if (!start_) {
    start_ = markOf(status, meters);
    due_ = now();
  }

  if (isSent_ && !awaited_) {
    windowWaits_.push_back(now() - due_);
    awaited_ = posted;
  }
  if (awaited_ && shown.answers >= *awaited_) {
    pictureWaits_.push_back(now() - due_);
    awaited_.reset();
    isSent_ = false;
    due_ = now() + std::uniform_real_distribution(0.1, 0.6)(random_);
  }
  if (std::exchange(lastFrame_, meters.rendered.total()) != meters.rendered.total()) {
    ++frames_;
    traced_ += dvec2(status.water.tracedSize);
    for (std::size_t cost = 0; cost < costs_.size(); ++cost) costs_[cost] += status.water.costs[cost];
  }
  if (now() >= start_->time + seconds_ * double(mebibytes_.size()) / memoryReadings)
    mebibytes_.push_back(residentMebibytes());
}

void Bench::print(const Status& status, const Meters& meters) const {
  if (!start_ || frames_ == 0) return;
  const Mark end = markOf(status, meters);
  const double seconds = end.time - start_->time;
  const auto rendered = double(end.rendered - start_->rendered);
  const auto frames = double(frames_);
  fmt::print("{:<18}{} for {:.0f} s\n", "scene", status.name(), seconds);
  fmt::print("{:<18}{:.1f} rendered, {:.1f} interpolated\n", "frames a second", rendered / seconds,
             double(end.interpolated - start_->interpolated) / seconds);
  printWaits("input to panels", windowWaits_);
  printWaits("input to picture", pictureWaits_);
  fmt::print("{:<18}{:.0f}\n", "resident MiB", fmt::join(mebibytes_, " "));
  fmt::print("{:<18}{:.0f} in all\n", "core-ms a frame",
             1e3 * (end.coreSeconds - start_->coreSeconds) / rendered);
  if (status.tab != Tab::water) return;
  fmt::print("{:<18}{}\n", "device", status.water.device);
  fmt::print("{:<18}{:.2f} of real time\n", "simulation", (end.simulated - start_->simulated) / seconds);
  fmt::print("{:<18}{:.0f} x {:.0f} on average\n", "traced", traced_.x / frames, traced_.y / frames);
  for (std::size_t cost = 0; cost < costs_.size(); ++cost)
    fmt::print("  {:<16}{:.1f} ms\n", costNames[cost], 1e3 * costs_[cost] / frames);
}

}  // namespace meniscus::lab
