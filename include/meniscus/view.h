// A camera on a World, whose settings may change from frame to frame. docs/film.md describes the pictures.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "meniscus/api.h"
#include "meniscus/world.h"

namespace meniscus {

/// In pixels from the picture's top left corner, so the first pixel's middle is (0.5, 0.5).
struct PicturePoint {
  double x = 0;
  double y = 0;
  double depth = 0;  ///< m, along the camera's axis.
};

struct Sightline {
  Vec3 origin;
  Vec3 direction;  ///< Of length 1.
};

/// The solver's data. All but the particles are drawn as cells, cut open at the camera's target.
enum class Overlay {
  none,
  particles,   ///< By their speed, m/s.
  velocity,    ///< On the grid, m/s.
  pressure,    ///< Of the last step, Pa.
  divergence,  ///< That the next step's pressure has to remove, 1/s.
  cells,       ///< Of liquid: pale beside the air, and dark inside.
};

/// What an overlay's colours stand for. It has none where they are no scale.
struct OverlayLegend {
  std::vector<std::array<std::uint8_t, 3>> colors;  ///< sRGB, evenly spread.
  double least = 0;
  double middle = 0;
  double most = 0;
};

/// Where the last photons' power went, as shares of what the lamps sent toward the liquid.
struct PhotonLedger {
  double direct = 0;  ///< Met a matte surface first, where shadow rays find it.
  double landed = 0;  ///< As caustics.
  double absorbed = 0;
  double escaped = 0;
};

/// What of a picture has a depth, and so may hide the host's.
enum class Composed { liquid, everything };

/// Rows from the top. It holds until the next is asked for.
struct SharedPicture {
  SharedArray pixels;  ///< Four bytes, as in an Image.
  SharedArray depths;  ///< A float, as in Layers. Outside that part it is the sky's.
  TimelinePoint ready;
};

class FramePipeline;

/// It never changes its world, which must outlive it. The two are not for use from two threads at once.
class MENISCUS_API View {
 public:
  /// Starts with the scene's camera, render settings and looks.
  explicit View(World& world);
  View(View&&) noexcept;
  View& operator=(View&&) noexcept;
  ~View();

  // Each setter throws SceneError for a value that is out of range, and then changes nothing.

  const Camera& camera() const;
  /// History follows the camera. After a jump, call `cut`.
  void setCamera(const Camera& camera);
  /// Where the camera is at the world's time, with nothing left out.
  Camera pose() const;

  const Render& settings() const;
  /// Another size, mode or view cuts the history.
  void setSettings(const Render& settings);
  /// Real time traces this share of the width and height, from 0.05 to 1; without one, `quality` says.
  /// History is kept.
  void setScale(std::optional<double> scale);
  /// Takes the lights, the materials and the liquid's optics from a copy of the world's scene in which they
  /// were changed. Forgets all history, that of the caustics too.
  void setLooks(const Scene& scene);
  /// Offline, the simulated seconds from one picture to the next, for motion blur and the motion AOV. At
  /// first those between the scene's frames.
  void setFrameDuration(double seconds);
  /// Is painted over the finished picture, so history and layers are not touched.
  void setOverlay(Overlay overlay);
  /// The next frame owes nothing to earlier ones but their caustics.
  void cut();

  /// Pictures the world as it stands. In real time, frames of a world that has not moved refine the picture.
  void render();
  /// The same, but on a GPU a real-time picture with no overlay is only begun. The world may step meanwhile,
  /// and whatever needs the picture waits for it. Such a picture has no `stageTimes`.
  void beginRender();
  /// As `render`, and also gives the frame's radiance and AOVs.
  Layers renderLayers();
  /// Makes the picture one between the last two rendered, from 0 for the earlier to 1. It traces nothing.
  /// Offline, in a view of an AOV, and just after a cut, the picture stays as it is.
  void interpolate(double share = 0.5);

  /// The last picture. Throws InputError if there is none.
  Image image() const;
  /// The same, into four bytes for each of its pixels.
  void copyTo(std::span<std::uint8_t> rgba) const;
  /// The same, only where it is nearer than the host's `depths`: metres along the camera's axis.
  void composeOver(std::span<std::uint8_t> rgba, std::span<const float> depths,
                   Composed part = Composed::liquid);
  /// For a host that composes it on its GPU. `after` is as in GeometryRequest.
  SharedPicture sharePicture(Composed part = Composed::liquid, const TimelinePoint& after = {});

  /// Of the last `render` or `interpolate`, with "surface" if it had to build one.
  const std::vector<StageTime>& stageTimes() const;
  /// Of the last picture.
  const OverlayLegend& overlayLegend() const;
  /// Frames rendered since history was last cut.
  std::uint64_t framesInHistory() const;
  /// By a budget of bounces, in all of this view's frames.
  std::uint64_t pathsCutShort();
  PhotonLedger photonLedger();

  // These two go by the present camera, size and time.

  /// Empty for a point that is not in front of the camera.
  std::optional<PicturePoint> project(const Vec3& point) const;
  Sightline sightline(double x, double y) const;

 private:
  friend FramePipeline& pipelineOf(View& view);
  friend const FramePipeline& pipelineOf(const View& view);
  std::unique_ptr<FramePipeline> pipeline_;
};

}  // namespace meniscus
