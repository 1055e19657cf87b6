#include "film.h"

#include <algorithm>
#include <utility>

namespace meniscus::cli {

Film::Film(ResultFolder folder, const Time& time, World& world, Failures& failures)
    : folder_(std::move(folder)),
      time_(time),
      view_(world),
      settings_(view_.settings()),
      failures_(failures) {}

void Film::add() {
  stampUpTo(frames_);
  const Image picture = takePictures(view_, frames_, folder_, "");
  const bool isFirst = frames_++ == 0;
  if (!isFirst && !video_) return;
  const bool encoded = failures_.attempt([&] {
    if (isFirst) video_.emplace(folder_.pathOf(videoName), picture.width, picture.height, time_.fps);
    video_->add(picture);
  });
  if (encoded) return;
  video_.reset();
  printWarning("ffmpeg is missing or has failed; going on with the frames, but no video");
}

void Film::finish() {
  const std::string stamp = frames_ < frameCount(time_) ? partMark : "";
  if (video_) failures_.attempt([&] { folder_.write({videoName}, stamp, [&] { video_->finish(); }); });
  video_.reset();
  if (stamps_) failures_.attempt([&] { stampUpTo(std::min(frames_, stamps_->frames())); });
}

void Film::stampUpTo(int end) {
  for (; stamps_ && stamped_ < end; ++stamped_)
    folder_.restamp(picturesOf(stamped_, settings_), stamps_->of(stamped_));
}

}  // namespace meniscus::cli
