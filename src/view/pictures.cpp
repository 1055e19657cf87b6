// The public API of pictures.
#include <fmt/core.h>

#include "core/vectors.h"
#include "render/camera/aiming.h"
#include "view/frame_pipeline.h"

namespace meniscus {

Image World::render() {
  if (!state_->studio) state_->studio = std::make_shared<Studio>(*state_);
  state_->studio->render();
  return state_->studio->image();
}

Studio& studioOf(View& view) { return *view.studio_; }
const Studio& studioOf(const View& view) { return *view.studio_; }

View::View(World& world) : studio_(std::make_unique<Studio>(stateOf(world))) {
  stateOf(world).isPointedTo = true;
}
View::View(View&&) noexcept = default;
View& View::operator=(View&&) noexcept = default;
View::~View() = default;

const Camera& View::camera() const { return studio_->camera(); }
void View::setCamera(const Camera& camera) { studio_->setCamera(camera); }
Camera View::pose() const { return studio_->pose(); }
const Render& View::settings() const { return studio_->settings(); }
void View::setSettings(const Render& settings) { studio_->setSettings(settings); }
void View::setScale(std::optional<double> scale) { studio_->setScale(scale); }
void View::setLooks(const Scene& scene) { studio_->setLooks(scene); }
void View::setOverlay(Overlay overlay) { studio_->setOverlay(overlay); }
void View::cut() { studio_->cut(); }
void View::render() { studio_->render(); }
void View::interpolate(double share) { studio_->interpolate(share); }
Image View::image() const { return studio_->image(); }
const std::vector<StageTime>& View::stageTimes() const { return studio_->stageTimes(); }
const OverlayLegend& View::overlayLegend() const { return studio_->overlayLegend(); }
std::uint64_t View::framesInHistory() const { return studio_->framesInHistory(); }
std::uint64_t View::pathsCutShort() { return studio_->pathsCutShort(); }

Layers View::renderLayers() {
  studio_->render();
  return studio_->layers();
}

void View::copyTo(std::span<std::uint8_t> rgba) const {
  const Image picture = image();
  if (rgba.size() != picture.rgba.size()) {
    throw InputError(fmt::format("a picture of {} x {} needs {} bytes, not {}", picture.width, picture.height,
                                 picture.rgba.size(), rgba.size()));
  }
  std::ranges::copy(picture.rgba, rgba.begin());
}

std::optional<PicturePoint> View::project(const Vec3& point) const {
  const Lens lens = studio_->lens();
  const glm::dvec3 onFilm = onFilmOf(viewpointOf(lens), toVector(point) / studio_->cell());
  if (!(onFilm.z > 0)) return std::nullopt;
  return PicturePoint{lens.size.x * onFilm.x / onFilm.z, lens.size.y * onFilm.y / onFilm.z,
                      onFilm.z * studio_->cell()};
}

Sightline View::sightline(double x, double y) const {
  const Lens lens = studio_->lens();
  const glm::dvec3 origin = glm::dvec3(lens.position) * studio_->cell();
  const vec3 direction = sightThrough(lens, vec2(x, y));
  return {{origin.x, origin.y, origin.z}, {direction.x, direction.y, direction.z}};
}

}  // namespace meniscus
