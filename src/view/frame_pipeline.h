#pragma once

#include "device/lender.h"
#include "meniscus/view.h"
#include "post/post_process.h"
#include "view/camera_rig.h"
#include "view/offline_renderer.h"
#include "view/realtime_renderer.h"
#include "view/render_scene.h"
#include "view/scene_motion.h"

namespace meniscus {

/// A finished picture, as the bytes of an Image. It holds until its pipeline makes another.
struct DevicePicture {
  Device* device;
  Uints pixels;
  ivec2 size;
};

Image imageOf(const DevicePicture& picture);

/// The stages of a frame, in their order; see `makePicture`. View documents the other methods.
/// `world` must outlive it.
class FramePipeline {
 public:
  explicit FramePipeline(WorldState& world);

  const Camera& camera() const { return rig_.camera(); }
  void setCamera(const Camera& camera) { rig_.setCamera(camera); }
  const Render& settings() const { return settings_; }
  void setSettings(const Render& settings);
  void setScale(std::optional<double> scale);
  void setLooks(const Scene& scene);
  void setFrameDuration(double seconds);
  void setOverlay(Overlay overlay) { overlay_ = overlay; }
  void cut() { last_.reset(); }
  void awaitTick() { world_->awaitTick(); }

  void render();
  void beginRender();
  /// Only straight after `render`.
  Layers layers();
  void interpolate(double share);

  DevicePicture picture() const;
  Image image() const { return imageOf(picture()); }
  /// These two are of the world as it is now, which should be as the picture shows it.
  std::vector<float> depths(Composed part);
  SharedPicture share(Composed part, const TimelinePoint& after);
  PhotonLedger photonLedger();
  const OverlayLegend& overlayLegend() const { return legend_; }
  std::uint64_t framesInHistory() const { return last_ ? last_->number : 0; }
  const std::vector<StageTime>& stageTimes() const { return stageTimes_; }
  std::uint64_t pathsCutShort() { return scene_.pathsCutShort(); }

  double cell() const { return world_->compiled.cell(); }
  glm::dvec3 zero() const { return world_->compiled.zero(); }
  Camera pose() const { return rig_.poseAt(world_->simulation.time, size()); }
  /// At the picture's size, and the world's time plus `secondsAhead`.
  Lens lens(double secondsAhead = 0) const {
    return rig_.lensAt(world_->simulation.time + secondsAhead, secondsAhead, size());
  }

 private:
  /// The state that a frame showed.
  struct Shot {
    Lens lens;
    double time;
    std::uint64_t changes;
    std::uint64_t number;  ///< Since the last cut.
  };

  bool isRealtime() const { return settings_.mode == RenderMode::realtime; }
  bool tracesInRealTime() const { return isRealtime() && !showsAov(settings_.view); }
  bool isDraft() const { return settings_.mode == RenderMode::draft; }
  bool isBlurred() const {
    return settings_.mode == RenderMode::offline && camera().shutter > 0 && !showsAov(settings_.view);
  }
  ivec2 size() const { return {settings_.size[0], settings_.size[1]}; }
  ivec2 tracedSize() const;

  Interval intervalToNow() const;
  const Buffer<vec3>& radiance() const {
    return isDraft() ? draft_ : isRealtime() ? realtime_->radiance() : offline_->radiance();
  }

  bool isTransparent() const { return offline_ && offline_->alpha().size() > 0; }

  /// From the reconstructed surface on. `ordering` is for all that comes after the scene's view.
  void makePicture(const Field& liquid, Ordering ordering);
  void followTime();
  void updateSceneView(const Field& liquid);
  void integrate(const Field& liquid);
  void postProcess();
  void renderOffline(const Field& liquid);
  void renderRealtime();
  void renderDraft();
  void traceGBufferAtSize(ivec2 size);
  void addOverlay();
  void findDepths(Composed part, Buffer<float>& depths);

  WorldState* world_;
  Device* device_;
  CameraRig rig_;
  Render settings_;
  std::optional<double> scale_;
  double frameDuration_;

  Overlay overlay_ = Overlay::none;
  OverlayLegend legend_;

  RenderScene scene_;
  SceneMotion motion_;
  std::optional<OfflineRenderer> offline_;
  std::optional<RealtimeRenderer> realtime_;
  Buffer<vec3> draft_;
  std::optional<PostProcess> postProcess_;
  Buffer<GBufferTexel> gbuffer_;  ///< For layers and for the views of an AOV.

  Lender lender_;
  Buffer<uint> lentPixels_;
  Buffer<float> lentDepths_;

  std::optional<Shot> last_;
  Interval interval_{};                   ///< That ends in the last frame.
  std::optional<Velocities> velocities_;  ///< Over that, in real time.
  std::vector<StageTime> stageTimes_;
};

FramePipeline& pipelineOf(View& view);
const FramePipeline& pipelineOf(const View& view);

}  // namespace meniscus
