#pragma once

#include <optional>

#include "failures.h"
#include "frame_range.h"
#include "frame_stamps.h"
#include "pictures.h"

namespace meniscus::cli {

/// A run's frames and their video. The frames are the costly part, so they go on when the video fails.
class Film {
 public:
  /// Pictures the frames in `range`.
  Film(ResultFolder folder, const Scene& scene, const FrameRange& range, World& world, Failures& failures);

  /// Frames that are also in a cache are marked as finished, so that `render` need not make them again.
  void stampWith(FrameStamps stamps) { stamps_ = std::move(stamps); }

  /// The cache, if any, must have finished the frames before this one.
  void add();
  /// Does not touch the world, which may be in the middle of a step.
  void finish();
  std::optional<std::uint64_t> pathsCutShort() { return view_.pathsCutShort(); }

 private:
  void stampUpTo(int end);

  ResultFolder folder_;
  FrameRange range_;
  bool isPart_;
  double rate_;
  View view_;
  Render settings_;
  Failures& failures_;
  int frames_ = 0;
  int stamped_ = 0;
  std::optional<FrameStamps> stamps_;
  std::optional<VideoWriter> video_;
};

}  // namespace meniscus::cli
