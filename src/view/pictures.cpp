// The public API of pictures.
#include <fmt/core.h>

#include "core/vectors.h"
#include "render/camera/aiming.h"
#include "view/frame_pipeline.h"

namespace meniscus {

namespace {

void checkSize(const Image& picture, std::size_t bytes) {
  if (bytes != picture.rgba.size()) {
    throw InputError(fmt::format("a picture of {} x {} needs {} bytes, not {}", picture.width, picture.height,
                                 picture.rgba.size(), bytes));
  }
}

}  // namespace

Image World::render() {
  if (!idle().pipeline) state_->pipeline = std::make_shared<FramePipeline>(*state_);
  state_->pipeline->render();
  return state_->pipeline->image();
}

FramePipeline& pipelineOf(View& view) { return *view.pipeline_; }
const FramePipeline& pipelineOf(const View& view) { return *view.pipeline_; }

View::View(World& world) : pipeline_(std::make_unique<FramePipeline>(stateOf(world))) {
  stateOf(world).isPointedTo = true;
}
View::View(View&&) noexcept = default;
View& View::operator=(View&&) noexcept = default;
View::~View() {
  if (pipeline_) pipeline_->awaitTick();
}

const Camera& View::camera() const { return pipeline_->camera(); }
void View::setCamera(const Camera& camera) { pipeline_->setCamera(camera); }
Camera View::pose() const { return pipeline_->pose(); }
const Render& View::settings() const { return pipeline_->settings(); }
void View::setSettings(const Render& settings) { pipeline_->setSettings(settings); }
void View::setScale(std::optional<double> scale) { pipeline_->setScale(scale); }
void View::setLooks(const Scene& scene) { pipeline_->setLooks(scene); }
void View::setFrameDuration(double seconds) { pipeline_->setFrameDuration(seconds); }
void View::setOverlay(Overlay overlay) { pipeline_->setOverlay(overlay); }
void View::cut() { pipeline_->cut(); }
void View::render() { pipeline_->render(); }
void View::beginRender() { pipeline_->beginRender(); }
void View::interpolate(double share) { pipeline_->interpolate(share); }
Image View::image() const { return pipeline_->image(); }
const std::vector<StageTime>& View::stageTimes() const { return pipeline_->stageTimes(); }
const OverlayLegend& View::overlayLegend() const { return pipeline_->overlayLegend(); }
std::uint64_t View::framesInHistory() const { return pipeline_->framesInHistory(); }
std::uint64_t View::pathsCutShort() { return pipeline_->pathsCutShort(); }

Layers View::renderLayers() {
  pipeline_->render();
  return pipeline_->layers();
}

void View::copyTo(std::span<std::uint8_t> rgba) const {
  const Image picture = image();
  checkSize(picture, rgba.size());
  std::ranges::copy(picture.rgba, rgba.begin());
}

PhotonLedger View::photonLedger() { return pipeline_->photonLedger(); }

SharedPicture View::sharePicture(Composed part, const TimelinePoint& after) {
  return pipeline_->share(part, after);
}

void View::composeOver(std::span<std::uint8_t> rgba, std::span<const float> depths, Composed part) {
  const Image picture = image();
  checkSize(picture, rgba.size());
  if (4 * depths.size() != rgba.size())
    throw InputError(fmt::format("a picture of {} x {} needs as many depths, not {}", picture.width,
                                 picture.height, depths.size()));
  for (std::size_t pixel = 0; const float depth : pipeline_->depths(part)) {
    if (depth < Layers::skyDepth && depth < depths[pixel])
      std::copy_n(&picture.rgba[4 * pixel], 4, &rgba[4 * pixel]);
    ++pixel;
  }
}

std::optional<PicturePoint> View::project(const Vec3& point) const {
  const Lens lens = pipeline_->lens();
  const glm::dvec3 onFilm =
      onFilmOf(viewpointOf(lens), (toVector(point) - pipeline_->zero()) / pipeline_->cell());
  if (!(onFilm.z > 0)) return std::nullopt;
  return PicturePoint{lens.size.x * onFilm.x / onFilm.z, lens.size.y * onFilm.y / onFilm.z,
                      onFilm.z * pipeline_->cell()};
}

Sightline View::sightline(double x, double y) const {
  const Lens lens = pipeline_->lens();
  const glm::dvec3 origin = glm::dvec3(lens.position) * pipeline_->cell() + pipeline_->zero();
  const vec3 direction = sightThrough(lens, vec2(x, y));
  return {{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}};
}

}  // namespace meniscus
