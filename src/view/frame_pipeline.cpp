#include "view/frame_pipeline.h"

#include <cstring>

#include "post/aovs.h"
#include "post/open_image_denoise.h"
#include "render/camera/aiming.h"
#include "scene/camera_checks.h"
#include "scene/moved_scene.h"
#include "scene/value_checks.h"
#include "view/depth_kernels.h"
#include "view/frame_timer.h"
#include "view/overlay.h"
#include "view/screen_kernels.h"

namespace meniscus {
namespace {

constexpr uint mostShutterInstants = 16;

double scaleOf(Quality quality) {
  constexpr std::array scales{1.0, 2.0 / 3, 0.58, 0.5};
  return scales.at(static_cast<std::size_t>(quality));
}

}  // namespace

FramePipeline::FramePipeline(WorldState& world)
    : world_(&world),
      device_(world.device.get()),
      rig_(world.compiled),
      frameDuration_(1 / world.compiled.scene().time.fps),
      scene_(world),
      motion_(world),
      lender_(*world.device) {
  world.requireAlone("be rendered");
  setSettings(world.compiled.scene().render);
}

void FramePipeline::setSettings(const Render& settings) {
  world_->requireIdle();
  checkRender(settings);
  if (settings.denoiser == Denoiser::oidn) requireOpenImageDenoise();
  if (settings.size != settings_.size || settings.mode != settings_.mode) {
    offline_.reset();
    realtime_.reset();
    cut();
  }
  if (settings.mode != settings_.mode) scene_.integrator().forgetCaustics();
  if (settings.view != settings_.view) cut();
  settings_ = settings;
}

void FramePipeline::setScale(std::optional<double> scale) {
  if (scale) checkRange("scale", *scale, 0.05, 1);
  scale_ = scale;
}

void FramePipeline::setFrameDuration(double seconds) {
  checkFinite("the frame's duration", seconds);
  frameDuration_ = seconds;
}

void FramePipeline::setLooks(const Scene& scene) {
  world_->requireIdle();
  scene_.setLooks(scene);
  cut();
}

void FramePipeline::render() {
  stageTimes_ = timeFrame(*world_, [&] { makePicture(world_->currentSurface().view(), Ordering::usual); });
}

void FramePipeline::beginRender() {
  // The others read the solver's arrays throughout, or wait for their own paths.
  if (device_->isHost() || !tracesInRealTime() || overlay_ != Overlay::none) return render();
  world_->requireIdle();
  stageTimes_.clear();
  const Stopwatch stopwatch;
  makePicture(world_->beginSurface().view(), Ordering::background);
  started(world_->timings.render) += stopwatch.seconds();
}

void FramePipeline::makePicture(const Field& liquid, Ordering ordering) {
  followTime();
  if (tracesInRealTime()) scene_.integrator().prepareCaustics(liquid);
  updateSceneView(liquid);  // Acceleration structures and whitewater.
  velocities_ = tracesInRealTime() && interval_.seconds > 0 ? std::optional(motion_.measure()) : std::nullopt;

  const Ordered ordered(*device_, ordering);
  integrate(liquid);  // Photons, camera paths, indirect light, denoising.
  postProcess();      // Glare and tone mapping.
  addOverlay();
  device_->sendReadbacks();
  last_ = Shot{lens(), world_->simulation.time, world_->changes, framesInHistory() + 1};
}

void FramePipeline::followTime() {
  scene_.followEdits();
  if (last_ && world_->simulation.time < last_->time) {
    scene_.integrator().forgetCaustics();
    cut();
  }
  interval_ = intervalToNow();
}

void FramePipeline::updateSceneView(const Field& liquid) {
  if (isBlurred()) return;  // Motion blur updates it for each instant of the shutter.
  const bool isAsBefore =
      isRealtime() && last_ && last_->time == world_->simulation.time && last_->changes == world_->changes;
  scene_.update(liquid, !isAsBefore);
}

void FramePipeline::integrate(const Field& liquid) {
  if (showsAov(settings_.view)) return traceGBufferAtSize(tracedSize());
  if (isDraft()) return renderDraft();
  isRealtime() ? renderRealtime() : renderOffline(liquid);
}

void FramePipeline::postProcess() {
  if (!postProcess_ || postProcess_->size() != size()) postProcess_.emplace(*device_, size());
  if (showsAov(settings_.view)) return postProcess_->paint(gbuffer_, tracedSize(), interval_, settings_.view);
  postProcess_->toneMap(radiance(), settings_,
                        isTransparent() ? std::optional<Floats>(offline_->alpha()) : std::nullopt);
}

void FramePipeline::addOverlay() {
  legend_ = paintOverlay(*world_, overlay_, lens(),
                         world_->compiled.inCells(movedBy(*pose().target, -zero())), postProcess_->pixels());
}

void FramePipeline::renderOffline(const Field& liquid) {
  if (!offline_) offline_.emplace(*device_, size());
  if (!isBlurred()) return offline_->render(scene_.integrator(), settings_, 1, [&](float) { return lens(); });

  motion_.measure();
  SceneMotion::Excursion excursion(motion_);
  offline_->render(scene_.integrator(), settings_, mostShutterInstants, [&](float share) {
    const auto seconds = float((share - 0.5) * camera().shutter * frameDuration_);
    excursion.moveSolids(seconds);
    scene_.update(motion_.drift(liquid, seconds), true, seconds);
    return lens(seconds);
  });
}

void FramePipeline::renderRealtime() {
  if (!realtime_) realtime_.emplace(*device_, size());
  if (!last_) realtime_->cut();
  realtime_->render(scene_.integrator(), settings_, resized(lens(), tracedSize()), interval_, velocities_);
}

void FramePipeline::renderDraft() {
  if (draft_.size() != pixelsIn(size())) draft_ = device_->allocate<vec3>(pixelsIn(size()));
  scene_.integrator().renderDraft(lens(), draft_);
}

void FramePipeline::traceGBufferAtSize(ivec2 size) {
  if (gbuffer_.size() != pixelsIn(size)) gbuffer_ = device_->allocate<GBufferTexel>(pixelsIn(size));
  castGBufferRays(*device_, scene_.integrator(), resized(lens(), size), vec2(0.5f), motion_.measure(),
                  gbuffer_);
}

Layers FramePipeline::layers() {
  Layers layers;
  timed(*device_, started(world_->timings.render), [&] {
    if (isBlurred()) scene_.update(world_->currentSurface().view(), true);
    traceGBufferAtSize(size());
    layers = layersOfGBuffer(device_->download(gbuffer_), size(), interval_, cell());
    if (showsAov(settings_.view)) return;
    addLight(layers, device_->download(radiance()),
             isDraft() ? std::vector<FilmPixel>(draft_.size())
                       : device_->download(isRealtime() ? realtime_->film() : offline_->film()),
             tracedSize(), isRealtime() ? 1 : settings_.samples);
    layers.alpha =
        isTransparent() ? device_->download(offline_->alpha()) : std::vector(layers.depth.size(), 1.0f);
    for (const vec3 factor : isTransparent() ? device_->download(offline_->shadow()) : std::vector<vec3>())
      layers.shadow.push_back({factor.x, factor.y, factor.z});
  });
  return layers;
}

void FramePipeline::interpolate(double share) {
  checkRange("share", share, 0, 1);
  stageTimes_ = timeFrame(*world_, [&] {
    if (!isRealtime() || !last_ || showsAov(settings_.view)) return;
    realtime_->interpolate(float(share));
    postProcess();
    addOverlay();
  });
}

DevicePicture FramePipeline::picture() const {
  world_->requireIdle();
  if (!postProcess_) throw InputError("the view has no picture yet; call render first");
  return {device_, postProcess_->pixels(), postProcess_->size()};
}

void FramePipeline::findDepths(Composed part, Buffer<float>& depths) {
  const DevicePicture last = picture();
  const Field liquid = world_->currentSurface().view();
  if (scene_.followEdits() || isBlurred() || !last_ || last_->changes != world_->changes)
    scene_.update(liquid, true);
  traceGBufferAtSize(last.size);
  device_->reserve(depths, gbuffer_.size());
  device_->run(FindDepthsArgs{.gbuffer = gbuffer_,
                              .depths = depths,
                              .viewpoint = viewpointOf(lens()),
                              .cell = float(cell()),
                              .uncovered = Layers::skyDepth,
                              .coversSolids = part == Composed::everything},
               gbuffer_.size());
}

std::vector<float> FramePipeline::depths(Composed part) {
  Buffer<float> found;
  findDepths(part, found);
  return device_->download(found.from(0), gbuffer_.size());
}

SharedPicture FramePipeline::share(Composed part, const TimelinePoint& after) {
  world_->requireIdle();
  const DevicePicture last = picture();
  lender_.takeBack(after);
  findDepths(part, lentDepths_);
  device_->reserve(lentPixels_, gbuffer_.size());
  device_->run(KeepPictureArgs{.source = last.pixels, .target = lentPixels_}, gbuffer_.size());
  return {lender_.lend(lentPixels_, gbuffer_.size()), lender_.lend(lentDepths_, gbuffer_.size()),
          lender_.signal()};
}

PhotonLedger FramePipeline::photonLedger() {
  world_->requireIdle();
  const auto [emitted, direct, landed, absorbed, escaped] = scene_.integrator().photonAccounts();
  return emitted > 0 ? PhotonLedger{direct / emitted, landed / emitted, absorbed / emitted, escaped / emitted}
                     : PhotonLedger{};
}

Image imageOf(const DevicePicture& picture) {
  const std::vector<uint> pixels = picture.device->download(picture.pixels, pixelsIn(picture.size));
  Image image{picture.size.x, picture.size.y, std::vector<std::uint8_t>(pixels.size() * sizeof(uint))};
  std::memcpy(image.rgba.data(), pixels.data(), image.rgba.size());
  return image;
}

ivec2 FramePipeline::tracedSize() const {
  const double scale = isRealtime() ? scale_.value_or(scaleOf(settings_.quality)) : 1;
  return max(ivec2(round(scale * glm::dvec2(size()))), 1);
}

/// Offline there is no last frame, so motion is over the time between two.
Interval FramePipeline::intervalToNow() const {
  if (!isRealtime()) return intervalBetween(lens(-frameDuration_), lens(), frameDuration_);
  if (!last_) return intervalBetween(lens(), lens(), 0);
  Interval interval = intervalBetween(last_->lens, lens(), world_->simulation.time - last_->time);
  interval.rippleTravel = float(interval.seconds * scene_.rippleSpeed());
  return interval;
}

}  // namespace meniscus
