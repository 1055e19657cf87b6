#include "render/camera/aiming.h"

#include "core/curve.h"
#include "core/vectors.h"
#include "grid/grid.h"

namespace meniscus {
namespace {

/// Columns: right, up and backward.
mat3 cameraAxes(vec3 backward) {
  const vec3 up = abs(backward.y) > 0.9999f ? vec3(0, 0, -1) : vec3(0, 1, 0);
  const vec3 right = normalize(cross(up, backward));
  return {right, cross(backward, right), backward};
}

/// The nearest place along the axes' backward direction from which every corner is in the picture. With
/// `mayShift` it also moves sideways, to leave equal margins left and right and any spare room on top, for
/// spray.
vec3 placeToSee(const Bounds& subject, vec3 target, const mat3& axes, vec2 halfView, bool mayShift) {
  // Each side of the view is a plane, pushed outward until it touches the subject.
  vec2 high(-farAway);
  vec2 low(farAway);
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = (mix(subject.low, subject.high, vec3(cornerOfCube(corner))) - target) * axes;
    high = max(high, vec2(point) + halfView * point.z);
    low = min(low, vec2(point) - halfView * point.z);
  }
  const vec2 shift = mayShift ? 0.5f * (high + low) : vec2(0);
  const vec2 needed = max(high - shift, shift - low) / halfView;
  const float distance = max(needed.x, needed.y);
  const float rise = mayShift ? (distance - needed.y) * halfView.y : 0;
  return target + axes * vec3(shift.x, shift.y + rise, distance);
}

}  // namespace

Lens aimLens(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell) {
  constexpr float filledShare = 0.93f;
  const auto inCells = [&](const Vec3& point) { return vec3(toVector(point) / metresPerCell); };
  const vec2 halfView = std::tan(glm::radians(float(camera.fov)) / 2) * vec2(size) / float(size.y);
  const vec3 target = camera.target ? inCells(*camera.target) : 0.5f * (subject.low + subject.high);

  // From above, and from the longer side.
  const vec3 sides = subject.high - subject.low;
  vec3 backward = sides.z > 1.2f * sides.x ? vec3(0.9f, 0.33f, 0.3f) : vec3(-0.3f, 0.33f, 0.9f);
  if (camera.position && inCells(*camera.position) != target) backward = inCells(*camera.position) - target;
  const auto roll = float(glm::radians(camera.roll));
  const mat3 axes =
      cameraAxes(normalize(backward)) * mat3(cos(roll), sin(roll), 0, -sin(roll), cos(roll), 0, 0, 0, 1);

  const vec3 position = camera.position
                            ? inCells(*camera.position)
                            : placeToSee(subject, target, axes, filledShare * halfView, !camera.target);
  const float pixel = 2 * halfView.y / float(size.y);
  return {position,
          axes * vec3(-halfView.x, halfView.y, -1),
          pixel * axes[0],
          -pixel * axes[1],
          size,
          float(camera.aperture / 2 / metresPerCell),
          camera.focus ? float(*camera.focus / metresPerCell) : distance(position, target)};
}

Camera completed(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell) {
  const Lens lens = aimLens(camera, size, subject, metresPerCell);
  const vec3 middle = 0.5f * (subject.low + subject.high);
  const vec3 ahead = lens.position + length(middle - lens.position) * sightThrough(lens, 0.5f * vec2(size));
  return {.position = camera.position.value_or(toPublic(glm::dvec3(lens.position) * metresPerCell)),
          .target = camera.target.value_or(toPublic(glm::dvec3(ahead) * metresPerCell)),
          .fov = camera.fov,
          .roll = camera.roll,
          .aperture = camera.aperture,
          .focus = camera.focus};
}

Camera cameraAt(const Camera& camera, double time, ivec2 size, const Bounds& subject, double metresPerCell) {
  if (camera.keyframes.empty()) return camera;
  const CameraKeyframe& first = camera.keyframes.front();
  Camera pose = completed({first.position ? first.position : camera.position,
                           first.target ? first.target : camera.target, first.fov.value_or(camera.fov)},
                          size, subject, metresPerCell);
  Curve positions;
  Curve targets;
  Curve lenses;
  pose.roll = camera.roll;
  pose.focus = camera.focus;
  const bool isFocused = camera.focus || std::ranges::any_of(camera.keyframes, [](const CameraKeyframe& key) {
                           return key.focus.has_value();
                         });
  for (const CameraKeyframe& key : camera.keyframes) {
    pose = {.position = key.position.value_or(*pose.position),
            .target = key.target.value_or(*pose.target),
            .fov = key.fov.value_or(pose.fov),
            .roll = key.roll.value_or(pose.roll),
            .focus = key.focus ? key.focus : pose.focus};
    positions.add(key.time, toVector(*pose.position));
    targets.add(key.time, toVector(*pose.target));
    lenses.add(key.time,
               {pose.fov, pose.roll, pose.focus.value_or(distance(positions.last(), targets.last()))});
  }
  const glm::dvec3 lens = lenses.at(time);
  return {.position = toPublic(positions.at(time)),
          .target = toPublic(targets.at(time)),
          .fov = lens.x,
          .roll = lens.y,
          .aperture = camera.aperture,
          .focus = isFocused ? std::optional(lens.z) : std::nullopt};
}

Lens resized(const Lens& lens, ivec2 size) {
  const vec2 stretch = vec2(lens.size) / vec2(size);
  return {lens.position, lens.topLeft, stretch.x * lens.right, stretch.y * lens.down, size,
          lens.radius,   lens.focus};
}

vec2 placeInSequence(uint number) {
  // The steps are powers of the root of x³ = x + 1.
  return fract(0.5 + double(number) * glm::dvec2(0.7548776662466927, 0.5698402909980532));
}

Viewpoint viewpointOf(const Lens& lens) {
  const Lens whole = resized(lens, ivec2(1));
  return {lens.position, inverse(mat3(whole.right, whole.down, whole.topLeft))};
}

Interval intervalBetween(const Lens& before, const Lens& now, double seconds) {
  const bool isCameraMoving = before.position != now.position || before.topLeft != now.topLeft;
  return {viewpointOf(before), viewpointOf(now), float(seconds), isCameraMoving};
}

float usualPixelSide(const Lens& lens, const Bounds& stage) {
  return length(lens.right) *
         max(distance(centreOf(stage), lens.position), 0.5f * distance(stage.low, stage.high));
}

}  // namespace meniscus
