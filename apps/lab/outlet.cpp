#include "outlet.h"

#include "set_up.h"

namespace meniscus::lab {

Frame Outlet::nextFrame() {
  ++frames_;
  return {.slot = frames_ % Display::slots, .number = frames_, .due = now(), .answers = answers_};
}

void Outlet::put(const View& view) {
  status_->frames = {nextFrame()};
  display_->keep(status_->frames[0].slot, view);
  if (isRecording()) record(view.image());
}

void Outlet::put(const Image& picture) {
  status_->frames = {nextFrame()};
  display_->keep(status_->frames[0].slot, picture);
  if (isRecording()) record(picture);
}

void Outlet::putBetween(View& view, double delay) {
  view.interpolate();
  Frame rendered = status_->frames.back();
  Frame between = nextFrame();
  display_->keep(between.slot, view);
  std::swap(rendered.number, between.number);
  between.isInterpolated = true;
  rendered.due = now() + delay;
  status_->frames = {between, rendered};
}

void Outlet::startRecording(const std::string& stem) {
  videoFile_ = freshName(stem, "mp4");
  status_->recordedFrames = 0;
}

void Outlet::record(const Image& picture) {
  const ivec2 size(picture.width, picture.height);
  if (video_ && size != videoSize_) return stopRecording();
  try {
    if (!video_) video_ = std::make_unique<VideoWriter>(videoFile_, size.x, size.y, videoFramesPerSecond);
    videoSize_ = size;
    video_->add(picture);
    ++*status_->recordedFrames;
  } catch (const OutputError& error) {
    video_.reset();
    status_->recordedFrames.reset();
    status_->notice = {error.what(), now()};
  }
}

void Outlet::stopRecording() {
  status_->recordedFrames.reset();
  const std::unique_ptr<VideoWriter> video = std::move(video_);
  if (!video) return;
  status_->notice = trySaving([&] {
    video->finish();
    return videoFile_;
  });
}

}  // namespace meniscus::lab
