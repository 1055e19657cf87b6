#include "water.h"

#include <algorithm>

namespace meniscus::lab {
namespace {

bool isRealGpu(const DeviceInfo& device) { return device.kind == DeviceKind::vulkan && !device.software; }

/// The place in `costNames` of one of a view's stages.
std::size_t costOf(const std::string& stage) {
  static const std::map<std::string, std::size_t> places{
      {"surface", 1}, {"dye", 1},     {"sea", 2},    {"acceleration", 2}, {"photons", 3}, {"dots", 2},
      {"camera", 4},  {"ambient", 4}, {"guides", 4}, {"drift", 5},        {"filter", 5},  {"upscale", 5}};
  const auto place = places.find(stage);
  return place == places.end() ? costNames.size() - 1 : place->second;
}

}  // namespace

Water::Water(const Scene& scene, const DeviceOptions& options, const std::optional<Cache>& cache)
    : scene_(std::make_shared<const Scene>(scene)),
      world_(scene, options),
      view_(world_),
      isOnGpu_(isRealGpu(world_.device())),
      clock_(substepFor(scene, isOnGpu_ ? 1.0 / 60 : 1.0 / 30)),
      play_(scene, clock_.substep()),
      follower_(view_.pose(), scene),
      inspector_(follower_) {
  if (cache) {
    playback_.emplace(*cache, world_);
    cacheEnd_ = std::max(cache->frames() - 1, 0) / scene.time.fps;
    seek(0);
  }
  observe();
  if (const std::optional<dvec3> subject = play_.subject()) follower_.lookAt(*subject);
}

void Water::setLooks(const Scene& scene, bool haveLightsChanged) {
  if (haveLightsChanged) view_.setLooks(scene);
  scene_ = std::make_shared<const Scene>(scene);
}

void Water::takeCamerasOf(const Water& other) {
  inspector_ = other.inspector_;
  follower_ = other.follower_;
  if (const std::optional<dvec3> subject = play_.subject()) follower_.follow(*subject, 1);
}

Sightline Water::sightlineAt(dvec2 place) const {
  return view_.sightline(place.x * view_.settings().size[0], place.y * view_.settings().size[1]);
}

void Water::obey(const Input& input) {
  if (input.settings.inspects != settings_.inspects) view_.cut();
  settings_ = input.settings;
  for (std::size_t emitter = 0; emitter < scene_->emitters.size(); ++emitter)
    world_.setEmitterOn(emitter, settings_.isInletOn);

  const Commands& commands = input.commands;
  if (commands.jumps) play_.jump();
  if (commands.press && !playback_) play_.grab(sightlineAt(*commands.press));
  if (input.pointer.place) play_.dragTo(sightlineAt(*input.pointer.place));
  if (play_.held().empty()) orbit().turn(commands.drag);
  if (!input.pointer.isDown) play_.release();
  orbit().zoom(commands.wheel);
  if (settings_.inspects || !play_.subject())
    orbit().pan(commands.pan, double(settings_.window.x) / settings_.window.y);
}

void Water::observe() {
  measured_ = world_.measure(WithSurface::no);
  play_.observe(measured_.bodies);
}

void Water::step() {
  const double start = now();
  if (!isMidSubstep_) play_.push(world_, settings_, orbit().ahead());
  const double goal = clock_.goal() - scene_->time.preroll;
  world_.stepToward(goal);
  isMidSubstep_ = world_.time() < goal;
  if (!isMidSubstep_) {
    clock_.countSubstep();
    observe();
    // A camera that followed a dragged body would carry the pointer, and so the body, on for ever.
    constexpr double lagSeconds = 0.15;
    if (const std::optional<dvec3> subject = play_.subject(); subject && play_.held().empty())
      follower_.follow(*subject, 1 - std::exp(-clock_.substep() / lagSeconds));
  }
  simulating_ += now() - start;
}

void Water::letPass(double seconds) {
  if (!playback_) return clock_.pass(seconds);
  // At the video's pace.
  playhead_ += seconds * playbackRate(*scene_) / scene_->time.fps;
  if (playhead_ > cacheEnd_ + 1 / scene_->time.fps) playhead_ = 0;
}

void Water::seek(double time) {
  const double start = now();
  playhead_ = std::clamp(time, 0.0, cacheEnd_);
  playback_->seek(playhead_);
  observe();
  simulating_ += now() - start;
}

void Water::makeSubstep() {
  if (playback_) return seek((std::floor(playhead_ * scene_->time.fps + 1e-3) + 1) / scene_->time.fps);
  do {
    step();
  } while (isMidSubstep_);
}

void Water::catchUp(double budget) {
  if (playback_) {  // Whole frames, which need no interpolation.
    const double due = playhead_;
    const double time = std::floor(due * scene_->time.fps + 1e-3) / scene_->time.fps;
    if (time != world_.time()) seek(time);
    playhead_ = due;
    return;
  }
  const double start = now();
  for (int steps = 1; clock_.isDue(); ++steps) {
    step();
    if ((now() - start) * (steps + 1) / steps > budget) return;
  }
}

void Water::render(const Resolution& resolution, int photons) {
  Render settings = scene_->render;
  settings.mode = RenderMode::realtime;
  if (settings.denoiser == Denoiser::oidn) settings.denoiser = Denoiser::filter;
  settings.size = {resolution.picture.x, resolution.picture.y};
  settings.photons = photons;
  render(settings, resolution.scale);
}

void Water::renderDraft(const Resolution& resolution) {
  Render settings = scene_->render;
  settings.mode = RenderMode::draft;
  settings.size = {resolution.traced().x, resolution.traced().y};
  render(settings, std::nullopt);
}

void Water::render(Render settings, std::optional<double> scale) {
  settings.view = settings_.shading;
  view_.setSettings(settings);
  view_.setScale(scale);
  view_.setOverlay(settings_.overlay);
  view_.setCamera(orbit().camera());
  view_.render();
}

void Water::report(WaterStatus& status) {
  status.scene = scene_;
  status.device = world_.device().name;
  status.measured = measured_;
  status.measured.time = world_.time();
  status.substep = clock_.substep();
  status.substeps = clock_.count();
  status.camera = view_.camera();
  status.held = play_.held();
  status.cacheEnd = playback_ ? std::optional(cacheEnd_) : std::nullopt;
  status.isOnGpu = isOnGpu_;
  status.isDraft = view_.settings().mode == RenderMode::draft;
  status.pictureSize = {view_.settings().size[0], view_.settings().size[1]};
  status.photons = view_.settings().photons;
  status.history = view_.framesInHistory();
  status.cuts += status.history == 1 ? 1 : 0;
  status.legend = view_.overlayLegend();

  status.bodyPlaces.assign(measured_.bodies.size(), std::nullopt);
  for (std::size_t body = 0; body < measured_.bodies.size(); ++body) {
    if (const std::optional<PicturePoint> point = view_.project(measured_.bodies[body].position))
      status.bodyPlaces[body] = dvec2(point->x, point->y) / dvec2(status.pictureSize);
  }
  status.costs = {std::exchange(simulating_, 0)};
  for (const StageTime& stage : view_.stageTimes()) status.costs[costOf(stage.name)] += stage.seconds;
}

}  // namespace meniscus::lab
