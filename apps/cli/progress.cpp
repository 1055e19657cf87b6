#include "progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "console.h"

namespace meniscus::cli {
namespace {

constexpr std::chrono::milliseconds barInterval{100};
constexpr std::chrono::milliseconds lineInterval{10'000};
constexpr std::chrono::seconds patience{2};
constexpr int barWidth = 24;

std::string clockTime(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(std::string label, int totalFrames, int firstFrame)
    : label_(std::move(label)),
      totalFrames_(totalFrames),
      firstFrame_(firstFrame),
      onTerminal_(consoleIsTerminal()) {
  update(firstFrame);
}

Progress::~Progress() { clearStatus(); }

void Progress::update(double framesDone) {
  const Clock::time_point now = Clock::now();
  if (now < nextShowing_) return;
  nextShowing_ = now + (onTerminal_ ? barInterval : lineInterval);

  const double fraction = std::clamp(framesDone / totalFrames_, 0.0, 1.0);
  std::string text = fmt::format("{}/{} frames", static_cast<int>(framesDone), totalFrames_);
  if (framesDone > firstFrame_) {
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    text += fmt::format(", {} left",
                        clockTime(elapsed * (1 - fraction) * totalFrames_ / (framesDone - firstFrame_)));
  }
  if (!onTerminal_) return printNote(label_ + ": " + text);
  const std::string bar(static_cast<std::size_t>(fraction * barWidth), '#');
  showStatus(fmt::format("{} [{:-<{}}] {}", label_, bar, barWidth, text));
}

NoteIfSlow::NoteIfSlow(std::string note)
    : waiting_(std::async(std::launch::async | std::launch::deferred,
                          [note = std::move(note), ended = ended_.get_future()] {
                            if (ended.wait_for(patience) == std::future_status::timeout) printNote(note);
                          })) {}

NoteIfSlow::~NoteIfSlow() { ended_.set_value(); }

}  // namespace meniscus::cli
