#include "film.h"

#include <algorithm>
#include <utility>

namespace meniscus::cli {

Film::Film(ResultFolder folder, const Scene& scene, const FrameRange& range, World& world, Failures& failures)
    : folder_(std::move(folder)),
      range_(range),
      isPart_(range.count() < frameCount(scene.time)),
      rate_(playbackRate(scene) / range.step),
      view_(world),
      settings_(view_.settings()),
      failures_(failures) {}

void Film::add() {
  stampUpTo(frames_);
  if (!range_.holds(frames_)) {
    ++frames_;
    return;
  }
  const Image picture = takePictures(view_, frames_, folder_, markOf(settings_));
  const bool isFirst = frames_++ == range_.first;
  if (!isFirst && !video_) return;
  const bool encoded = failures_.attempt([&] {
    if (isFirst) video_.emplace(folder_.pathOf(videoName), picture.width, picture.height, rate_);
    video_->add(picture);
  });
  if (encoded) return;
  video_.reset();
  printWarning("ffmpeg is missing or has failed; going on with the frames, but no video");
}

void Film::finish() {
  const std::string stamp = frames_ <= range_.last || isPart_ ? partMark : markOf(settings_);
  if (video_) failures_.attempt([&] { folder_.write({videoName}, stamp, [&] { video_->finish(); }); });
  video_.reset();
  if (stamps_) failures_.attempt([&] { stampUpTo(std::min(frames_, stamps_->frames())); });
}

void Film::stampUpTo(int end) {
  for (; stamps_ && stamped_ < end; ++stamped_) {
    if (range_.holds(stamped_)) folder_.restamp(picturesOf(stamped_, settings_), stamps_->of(stamped_));
  }
}

}  // namespace meniscus::cli
