#pragma once

#include "display.h"
#include "status.h"

namespace meniscus::lab {

/// Where the tabs' pictures go: to the display and, while one is recorded, to a video.
class Outlet {
 public:
  static constexpr double videoFramesPerSecond = 30;

  Outlet(Display& display, Status& status) : display_(&display), status_(&status) {}

  /// The frames that follow show this input.
  void answer(const Input& input) { answers_ = input.number; }
  /// These replace the status's frames.
  void put(const View& view);
  void put(const Image& picture);
  /// Puts a picture between the view's last two first, and delays the one that was just put.
  void putBetween(View& view, double delay);

  bool isRecording() const { return status_->recordedFrames.has_value(); }
  void startRecording(const std::string& stem);
  /// Completes the video, if there is one. Another size of picture does so too.
  void stopRecording();

 private:
  Frame nextFrame();
  void record(const Image& picture);

  Display* display_;
  Status* status_;
  std::uint64_t frames_ = 0;
  std::uint64_t answers_ = 0;
  std::filesystem::path videoFile_;
  std::unique_ptr<VideoWriter> video_;
  ivec2 videoSize_{0};
};

}  // namespace meniscus::lab
