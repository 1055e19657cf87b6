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

Studio::Studio(WorldState& world)
    : world_(&world),
      device_(world.device.get()),
      camera_(world.setup.scene().camera),
      subject_(subjectOf(world.setup)),
      rippleSpeed_(rippleSpeedOf(world.setup.scene())),
      tracer_(std::make_unique<Tracer>(*device_, world.setup.scene(), world.setup.solids())),
      motion_(world) {
  setSettings(world.setup.scene().render);
}

void Studio::setCamera(const Camera& camera) {
  checkCamera(camera);
  camera_ = camera;
}

void Studio::setSettings(const Render& settings) {
  checkRender(settings);
  if (settings.denoiser == Denoiser::oidn) requireOpenImageDenoise();
  if (settings.size != settings_.size || settings.mode != settings_.mode) {
    offline_.reset();
    live_.reset();
    cut();
  }
  if (settings.mode != settings_.mode) tracer_->forgetLight();
  if (settings.view != settings_.view) cut();
  settings_ = settings;
}

void Studio::setScale(std::optional<double> scale) {
  if (scale) checkRange("scale", *scale, 0.05, 1);
  scale_ = scale;
}

void Studio::setLooks(const Scene& scene) {
  validate(scene);
  const Scene looks = withLooksOf(world_->setup.scene(), scene);
  auto tracer = std::make_unique<Tracer>(*device_, looks, world_->setup.solids());
  cutByEarlierTracers_ = pathsCutShort();
  tracer_ = std::move(tracer);
  rippleSpeed_ = rippleSpeedOf(looks);
  cut();
}

void Studio::render() {
  account([&] {
    followTime();
    const Field liquid = world_->currentSurface().view();
    updateScenery(liquid);
    expose(liquid);
    develop();
    addOverlay();
    last_ = Shot{lens(), world_->simulation.time, world_->steps, framesInHistory() + 1};
  });
}

void Studio::followTime() {
  if (last_ && world_->simulation.time < last_->time) {
    tracer_->forgetLight();
    cut();
  }
  interval_ = intervalToNow();
}

void Studio::updateScenery(const Field& liquid) {
  if (isBlurred()) return;  // Each of its instants does.
  const bool isAsBefore =
      isLive() && last_ && last_->time == world_->simulation.time && last_->steps == world_->steps;
  tracer_->update(moment(liquid, !isAsBefore));
}

void Studio::expose(const Field& liquid) {
  if (showsGuide(settings_.view)) return traceGuidesAtSize(tracedSize());
  isLive() ? exposeLive() : exposeOffline(liquid);
}

void Studio::develop() {
  if (!darkroom_ || darkroom_->size() != size()) darkroom_.emplace(*device_, size());
  if (showsGuide(settings_.view)) return darkroom_->paint(guides_, tracedSize(), interval_, settings_.view);
  darkroom_->develop(radiance(), settings_);
}

void Studio::addOverlay() {
  legend_ =
      paintOverlay(*world_, overlay_, lens(), world_->setup.inCells(*pose().target), darkroom_->pixels());
}

void Studio::exposeOffline(const Field& liquid) {
  if (!offline_) offline_.emplace(*device_, size());
  if (!isBlurred()) return offline_->expose(*tracer_, settings_, 1, [&](float) { return lens(); });

  motion_.measure();
  SceneMotion::Excursion excursion(motion_);
  offline_->expose(*tracer_, settings_, mostShutterInstants, [&](float share) {
    const auto seconds = float((share - 0.5) * camera_.shutter / world_->setup.scene().time.fps);
    excursion.moveSolids(seconds);
    tracer_->update(moment(motion_.drift(liquid, seconds), true, seconds));
    return lens(seconds);
  });
}

void Studio::exposeLive() {
  if (!live_) live_.emplace(*device_, size());
  if (!last_) live_->cut();
  const auto velocities = interval_.seconds > 0 ? std::optional(motion_.measure()) : std::nullopt;
  live_->expose(*tracer_, settings_, resized(lens(), tracedSize()), interval_, velocities);
}

void Studio::traceGuidesAtSize(ivec2 size) {
  if (guides_.size() != pixelsIn(size)) guides_ = device_->allocate<Guide>(pixelsIn(size));
  castGuideRays(*device_, *tracer_, resized(lens(), size), vec2(0.5f), motion_.measure(), guides_);
}

Layers Studio::layers() {
  Layers layers;
  timed(*device_, started(world_->timings.render), [&] {
    if (isBlurred()) tracer_->update(moment(world_->currentSurface().view(), true));
    traceGuidesAtSize(size());
    layers = layersOfGuides(device_->download(guides_), size(), interval_, cell());
    if (showsGuide(settings_.view)) return;
    addLight(layers, device_->download(radiance()),
             device_->download(isLive() ? live_->exposures() : offline_->exposures()), tracedSize(),
             isLive() ? 1 : settings_.samples);
  });
  return layers;
}

void Studio::interpolate(double share) {
  checkRange("share", share, 0, 1);
  account([&] {
    if (!isLive() || !last_ || showsGuide(settings_.view)) return;
    live_->interpolate(float(share));
    develop();
    addOverlay();
  });
}

/// Adds `work` to the world's time spent rendering, and notes its stages.
void Studio::account(const std::function<void()>& work) {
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

DevicePicture Studio::picture() const {
  if (!darkroom_) throw InputError("the view has no picture yet; call render first");
  return {device_, darkroom_->pixels(), darkroom_->size()};
}

Image imageOf(const DevicePicture& picture) {
  const std::vector<uint> pixels = picture.device->download(picture.pixels, pixelsIn(picture.size));
  Image image{picture.size.x, picture.size.y, std::vector<std::uint8_t>(pixels.size() * sizeof(uint))};
  std::memcpy(image.rgba.data(), pixels.data(), image.rgba.size());
  return image;
}

std::uint64_t Studio::pathsCutShort() { return cutByEarlierTracers_ + tracer_->pathsCutShort(); }

Camera Studio::pose() const {
  Camera pose = completed(cameraAt(camera_, world_->simulation.time, size(), subject_, cell()), size(),
                          subject_, cell());
  pose.shutter = camera_.shutter;
  return pose;
}

Lens Studio::lens(double secondsAhead) const {
  const Camera then = cameraAt(camera_, world_->simulation.time + secondsAhead, size(), subject_, cell());
  return aimLens(then, size(), subject_, cell());
}

ivec2 Studio::tracedSize() const {
  const double scale = isLive() ? scale_.value_or(scaleOf(settings_.quality)) : 1;
  return max(ivec2(round(scale * glm::dvec2(size()))), 1);
}

Moment Studio::moment(const Field& liquid, bool hasLiquidChanged, float secondsAhead) const {
  const std::optional<SpeckPool>& whitewater = world_->simulation.whitewater;
  return {liquid, hasLiquidChanged, whitewater ? &*whitewater : nullptr, world_->simulation.time,
          secondsAhead};
}

/// Offline there is no last frame, so motion is over the time between two.
Interval Studio::intervalToNow() const {
  const double frameTime = 1 / world_->setup.scene().time.fps;
  if (!isLive()) return intervalBetween(lens(-frameTime), lens(), frameTime);
  if (!last_) return intervalBetween(lens(), lens(), 0);
  Interval interval = intervalBetween(last_->lens, lens(), world_->simulation.time - last_->time);
  interval.rippleTravel = float(interval.seconds * rippleSpeed_);
  return interval;
}

}  // namespace meniscus
