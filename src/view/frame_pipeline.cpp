#include "view/frame_pipeline.h"

#include <cstring>

#include "core/vectors.h"
#include "post/aovs.h"
#include "post/open_image_denoise.h"
#include "render/camera/aiming.h"
#include "scene/camera_checks.h"
#include "scene/value_checks.h"
#include "view/framing.h"
#include "view/overlay.h"

namespace meniscus {
namespace {

constexpr uint mostShutterInstants = 16;

double scaleOf(Quality quality) {
  constexpr std::array scales{1.0, 2.0 / 3, 0.58, 0.5};
  return scales.at(static_cast<std::size_t>(quality));
}

/// In cells a second, roughly, of what shows through the ripples: a deep-water wave's speed, times as much as
/// its slope turns a mirrored ray.
double rippleSpeedOf(const Scene& scene) {
  const double gravity = length(toVector(scene.domain.gravity));
  return 2 * scene.surface.ripples * std::sqrt(gravity * scene.surface.rippleLength / (2 * pi)) /
         scene.domain.cell;
}

/// `looks`, with what a picture cannot change taken from `scene`, and its solids in the same order.
Scene withLooksOf(const Scene& scene, const Scene& looks) {
  Scene changed = withPlanesLast(looks);
  const auto kindOf = [](const Solid& solid) { return solid.shape.kind; };
  if (!std::ranges::equal(scene.solids, changed.solids, {}, kindOf, kindOf))
    throw SceneError("solid", "a view cannot add, remove or reshape solids; make a new world");
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid)
    changed.solids[solid].shape = scene.solids[solid].shape;
  changed.domain = scene.domain;
  changed.whitewater = scene.whitewater;
  return changed;
}

}  // namespace

FramePipeline::FramePipeline(WorldState& world)
    : world_(&world),
      device_(world.device.get()),
      camera_(world.compiled.scene().camera),
      subject_(subjectOf(world.compiled)),
      rippleSpeed_(rippleSpeedOf(world.compiled.scene())),
      integrator_(std::make_unique<Integrator>(*device_, world.compiled.scene(), world.compiled.solids())),
      motion_(world) {
  setSettings(world.compiled.scene().render);
}

void FramePipeline::setCamera(const Camera& camera) {
  checkCamera(camera);
  camera_ = camera;
}

void FramePipeline::setSettings(const Render& settings) {
  checkRender(settings);
  if (settings.denoiser == Denoiser::oidn) requireOpenImageDenoise();
  if (settings.size != settings_.size || settings.mode != settings_.mode) {
    offline_.reset();
    realtime_.reset();
    cut();
  }
  if (settings.mode != settings_.mode) integrator_->forgetCaustics();
  if (settings.view != settings_.view) cut();
  settings_ = settings;
}

void FramePipeline::setScale(std::optional<double> scale) {
  if (scale) checkRange("scale", *scale, 0.05, 1);
  scale_ = scale;
}

void FramePipeline::setLooks(const Scene& scene) {
  validate(scene);
  const Scene looks = withLooksOf(world_->compiled.scene(), scene);
  auto integrator = std::make_unique<Integrator>(*device_, looks, world_->compiled.solids());
  cutByEarlierIntegrators_ = pathsCutShort();
  integrator_ = std::move(integrator);
  rippleSpeed_ = rippleSpeedOf(looks);
  cut();
}

void FramePipeline::render() {
  account([&] {
    followTime();
    const Field liquid = world_->currentSurface().view();
    updateSceneView(liquid);
    render(liquid);
    toneMap();
    addOverlay();
    last_ = Shot{lens(), world_->simulation.time, world_->steps, framesInHistory() + 1};
  });
}

void FramePipeline::followTime() {
  if (last_ && world_->simulation.time < last_->time) {
    integrator_->forgetCaustics();
    cut();
  }
  interval_ = intervalToNow();
}

void FramePipeline::updateSceneView(const Field& liquid) {
  if (isBlurred()) return;  // Each of its instants does.
  const bool isAsBefore =
      isRealtime() && last_ && last_->time == world_->simulation.time && last_->steps == world_->steps;
  integrator_->update(input(liquid, !isAsBefore));
}

void FramePipeline::render(const Field& liquid) {
  if (showsAov(settings_.view)) return traceGBufferAtSize(tracedSize());
  isRealtime() ? renderRealtime() : renderOffline(liquid);
}

void FramePipeline::toneMap() {
  if (!postProcess_ || postProcess_->size() != size()) postProcess_.emplace(*device_, size());
  if (showsAov(settings_.view)) return postProcess_->paint(gbuffer_, tracedSize(), interval_, settings_.view);
  postProcess_->toneMap(radiance(), settings_);
}

void FramePipeline::addOverlay() {
  legend_ = paintOverlay(*world_, overlay_, lens(), world_->compiled.inCells(*pose().target),
                         postProcess_->pixels());
}

void FramePipeline::renderOffline(const Field& liquid) {
  if (!offline_) offline_.emplace(*device_, size());
  if (!isBlurred()) return offline_->render(*integrator_, settings_, 1, [&](float) { return lens(); });

  motion_.measure();
  SceneMotion::Excursion excursion(motion_);
  offline_->render(*integrator_, settings_, mostShutterInstants, [&](float share) {
    const auto seconds = float((share - 0.5) * camera_.shutter / world_->compiled.scene().time.fps);
    excursion.moveSolids(seconds);
    integrator_->update(input(motion_.drift(liquid, seconds), true, seconds));
    return lens(seconds);
  });
}

void FramePipeline::renderRealtime() {
  if (!realtime_) realtime_.emplace(*device_, size());
  if (!last_) realtime_->cut();
  const auto velocities = interval_.seconds > 0 ? std::optional(motion_.measure()) : std::nullopt;
  realtime_->render(*integrator_, settings_, resized(lens(), tracedSize()), interval_, velocities);
}

void FramePipeline::traceGBufferAtSize(ivec2 size) {
  if (gbuffer_.size() != pixelsIn(size)) gbuffer_ = device_->allocate<GBufferTexel>(pixelsIn(size));
  castGBufferRays(*device_, *integrator_, resized(lens(), size), vec2(0.5f), motion_.measure(), gbuffer_);
}

Layers FramePipeline::layers() {
  Layers layers;
  timed(*device_, started(world_->timings.render), [&] {
    if (isBlurred()) integrator_->update(input(world_->currentSurface().view(), true));
    traceGBufferAtSize(size());
    layers = layersOfGBuffer(device_->download(gbuffer_), size(), interval_, cell());
    if (showsAov(settings_.view)) return;
    addLight(layers, device_->download(radiance()),
             device_->download(isRealtime() ? realtime_->film() : offline_->film()), tracedSize(),
             isRealtime() ? 1 : settings_.samples);
  });
  return layers;
}

void FramePipeline::interpolate(double share) {
  checkRange("share", share, 0, 1);
  account([&] {
    if (!isRealtime() || !last_ || showsAov(settings_.view)) return;
    realtime_->interpolate(float(share));
    toneMap();
    addOverlay();
  });
}

/// Adds `work` to the world's time spent rendering, and notes its stages.
void FramePipeline::account(const std::function<void()>& work) {
  Timings& timings = world_->timings;
  const std::vector<StageSeconds> before = device_->stageTimes();
  const double surfaceBefore = timings.surface.value_or(0);
  timed(*device_, started(timings.render), work);
  *timings.render -= timings.surface.value_or(0) - surfaceBefore;

  stageTimes_.clear();
  const std::vector<StageSeconds> after = device_->stageTimes();
  for (std::size_t stage = 0; stage < after.size(); ++stage) {
    const double seconds = after[stage].seconds - (stage < before.size() ? before[stage].seconds : 0);
    if (seconds > 0) stageTimes_.push_back({after[stage].name, seconds});
  }
}

DevicePicture FramePipeline::picture() const {
  if (!postProcess_) throw InputError("the view has no picture yet; call render first");
  return {device_, postProcess_->pixels(), postProcess_->size()};
}

Image imageOf(const DevicePicture& picture) {
  const std::vector<uint> pixels = picture.device->download(picture.pixels, pixelsIn(picture.size));
  Image image{picture.size.x, picture.size.y, std::vector<std::uint8_t>(pixels.size() * sizeof(uint))};
  std::memcpy(image.rgba.data(), pixels.data(), image.rgba.size());
  return image;
}

std::uint64_t FramePipeline::pathsCutShort() {
  return cutByEarlierIntegrators_ + integrator_->pathsCutShort();
}

Camera FramePipeline::pose() const {
  Camera pose = completed(cameraAt(camera_, world_->simulation.time, size(), subject_, cell()), size(),
                          subject_, cell());
  pose.shutter = camera_.shutter;
  return pose;
}

Lens FramePipeline::lens(double secondsAhead) const {
  const Camera then = cameraAt(camera_, world_->simulation.time + secondsAhead, size(), subject_, cell());
  return aimLens(then, size(), subject_, cell());
}

ivec2 FramePipeline::tracedSize() const {
  const double scale = isRealtime() ? scale_.value_or(scaleOf(settings_.quality)) : 1;
  return max(ivec2(round(scale * glm::dvec2(size()))), 1);
}

FrameInput FramePipeline::input(const Field& liquid, bool hasLiquidChanged, float secondsAhead) const {
  const std::optional<DiffusePool>& whitewater = world_->simulation.whitewater;
  return {liquid, hasLiquidChanged, whitewater ? &*whitewater : nullptr, world_->simulation.time,
          secondsAhead};
}

/// Offline there is no last frame, so motion is over the time between two.
Interval FramePipeline::intervalToNow() const {
  const double frameTime = 1 / world_->compiled.scene().time.fps;
  if (!isRealtime()) return intervalBetween(lens(-frameTime), lens(), frameTime);
  if (!last_) return intervalBetween(lens(), lens(), 0);
  Interval interval = intervalBetween(last_->lens, lens(), world_->simulation.time - last_->time);
  interval.rippleTravel = float(interval.seconds * rippleSpeed_);
  return interval;
}

}  // namespace meniscus
