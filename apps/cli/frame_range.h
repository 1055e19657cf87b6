#pragma once

#include <string>

namespace meniscus::cli {

/// What --frames asks for. Both ends are included.
struct FrameRange {
  int first = 0;
  int last = 0;
  int step = 1;

  int count() const { return (last - first) / step + 1; }
  int at(int place) const { return first + place * step; }
  bool holds(int frame) const { return frame >= first && frame <= last && (frame - first) % step == 0; }
};

/// "A:B:STEP", where any may be left out, or "A". Throws InputError unless it is within so many frames.
FrameRange parseRange(const std::string& text, int frames);
/// Whether it leaves B out.
bool runsToTheEnd(const std::string& text);

}  // namespace meniscus::cli
