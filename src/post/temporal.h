// What real-time frames hand on: indirect light for the denoiser, and the picture for the upscaler.
#pragma once

#include "device/device.h"
#include "render/film/film_pixel.h"
#include "render/film/gbuffer.h"

namespace meniscus {

struct HistoryTexel;
struct PixelNeighbourhood;

/// At the size that is traced.
class TemporalAccumulator {
 public:
  TemporalAccumulator(Device& device, ivec2 size);

  /// Adds about `frames` of earlier indirect light to the film, and finds the motion vectors.
  void reproject(Film film, GBuffer gbuffer, const Lens& lens, const Interval& interval, float frames);
  PixelMotions motions() const { return motions_; }

 private:
  Device* device_;
  Buffer<HistoryTexel> earlier_;
  Buffer<HistoryTexel> latest_;
  Buffer<PixelMotion> motions_;
};

/// A frame at the size that is traced, which may differ from one to the next.
struct TracedFrame {
  Vec3s radiance;
  PixelMotions motions;
  ivec2 size;
  vec2 placeInPixel;
};

class TemporalUpscaler {
 public:
  TemporalUpscaler(Device& device, ivec2 size);

  /// Keeps up to `frames` of history. `isSettled` says that nothing has moved lately.
  void add(const TracedFrame& frame, float frames, bool isSettled);
  /// Between the last two pictures, where 0 is the earlier. It is no part of the history.
  void interpolate(float share);
  /// After either.
  const Buffer<vec3>& radiance() const { return radiance_; }

 private:
  Device* device_;
  ivec2 size_;
  ivec2 tracedSize_{0};
  Buffer<PixelNeighbourhood> earlierNeighbourhoods_;
  Buffer<PixelNeighbourhood> neighbourhoods_;
  Buffer<vec4> earlier_;
  Buffer<vec4> latest_;
  Buffer<vec3> radiance_;
  bool hasEarlier_ = false;
};

}  // namespace meniscus
