// From where a scene is pictured, and how. Members have the names of their keys in docs/scenes.md.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/vectors.h"

namespace meniscus {

/// What is left out stays as in the keyframe before, or as in the camera.
struct CameraKeyframe {
  double time = 0;
  std::optional<Vec3> position;
  std::optional<Vec3> target;
  std::optional<double> fov;
  std::optional<double> roll;
  std::optional<double> focus;
};

/// What is left out is chosen so that the picture frames the liquid.
struct Camera {
  std::optional<Vec3> position;
  std::optional<Vec3> target;
  double fov = 30;  ///< Vertical.
  std::vector<CameraKeyframe> keyframes;
  double shutter = 0;  ///< The share of a frame's time for which it is open, offline.
  /// A solid whose level travel since time 0 the camera shares. One that is not placed follows `sea.follow`.
  std::string follow;
  double roll = 0;              ///< Anticlockwise, as seen from behind it.
  double aperture = 0;          ///< The lens's diameter.
  std::optional<double> focus;  ///< The depth that is sharp. Without it, the target's.
};

/// An offline frame stands alone. A real-time frame takes one sample a pixel and builds on those before it.
/// A draft is a quick sketch, with a light of its own and no shadows or caustics.
enum class RenderMode { offline, realtime, draft };

/// Real-time paths are traced at 1, 2/3, 0.58 or 1/2 of the picture's width and height.
enum class Quality { native, quality, balanced, performance };

enum class Denoiser { filter, oidn, none };

enum class Shading { shaded, normals, bricks, motion, caustics };

enum class PictureFormat { png, exr };

/// A picture's number, and the time that it shows.
struct RetimeKey {
  int frame = 0;
  double time = 0;
};

struct Render {
  std::array<int, 2> size{640, 360};
  int samples = 8;  ///< Camera paths a pixel, offline. A multiple of 8 is spent where the noise is.
  RenderMode mode = RenderMode::offline;
  Quality quality = Quality::native;
  Denoiser denoiser = Denoiser::filter;
  bool restir = false;
  int photons = 65'536;      ///< A frame, in real time.
  bool interpolate = false;  ///< Asks a window to show a frame between each two that are rendered.
  Shading view = Shading::shaded;
  double exposure = 0;  ///< Stops.
  double glare = 0;     ///< The share of the light beyond white that spreads around it.
  PictureFormat format = PictureFormat::png;
  std::optional<double>
      playback;  ///< The video's frames a second. Without it `time.fps` up to 60, and else 30.
  std::vector<RetimeKey>
      retime;                ///< For a cache. They are joined as keyframes are, and the last ends the video.
  bool transparent = false;  ///< Offline: the sky is clear, and the floor shows only the shadows on it.
};

}  // namespace meniscus
