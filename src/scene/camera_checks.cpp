#include "scene/camera_checks.h"

#include <fmt/core.h>

#include <cmath>

#include "scene/scene_limits.h"
#include "scene/value_checks.h"

namespace meniscus {
namespace {

constexpr int mostPhotons = 1 << 24;
constexpr double mostStops = 20;

void checkPose(const std::string& table, const CameraKeyframe& pose) {
  if (pose.fov) checkPositive(table + ".fov", *pose.fov);
  if (pose.fov) checkRange(table + ".fov", *pose.fov, 0.1, 170);
  if (pose.roll) checkFinite(table + ".roll", *pose.roll);
  if (pose.focus) checkPositive(table + ".focus", *pose.focus);
  if (pose.position) checkPosition(table + ".position", *pose.position);
  if (pose.target) checkPosition(table + ".target", *pose.target);
  if (!pose.position || !pose.target) return;
  const Vec3& from = *pose.position;
  const Vec3& to = *pose.target;
  if (std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) < limits::smallestPositive) {
    throw SceneError(table + ".target",
                     fmt::format("is the same point as {}.position; move one of them", table));
  }
}

}  // namespace

void checkCamera(const Camera& camera) {
  CameraKeyframe pose{0, camera.position, camera.target, camera.fov, camera.roll, camera.focus};
  checkNotNegative("camera.aperture", camera.aperture);
  checkPose("camera", pose);
  checkRange("camera.shutter", camera.shutter, 0, 1);
  for (std::size_t index = 0; index < camera.keyframes.size(); ++index) {
    const std::string table = fmt::format("camera.keyframes[{}]", index);
    const CameraKeyframe& keyframe = camera.keyframes[index];
    checkNotNegative(table + ".time", keyframe.time);
    if (index > 0 && keyframe.time <= pose.time)
      throw SceneError(table + ".time", "must be later than the keyframe before it");
    pose = {keyframe.time,
            keyframe.position ? keyframe.position : pose.position,
            keyframe.target ? keyframe.target : pose.target,
            keyframe.fov,
            keyframe.roll,
            keyframe.focus};
    checkPose(table, pose);
  }
}

void checkRetime(const std::vector<RetimeKey>& keys, double lastTime) {
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const std::string table = fmt::format("render.retime[{}]", index);
    checkRange(table + ".frame", keys[index].frame, 0, limits::frames - 1);
    checkNotNegative(table + ".time", keys[index].time);
    if (index > 0 && keys[index].frame <= keys[index - 1].frame)
      throw SceneError(table + ".frame", "must be later than the one before it");
    if (keys[index].time > lastTime * (1 + 1e-6))
      throw SceneError(table + ".time",
                       fmt::format("is after the last simulated frame, at {:.6g} s", lastTime));
  }
}

void checkRender(const Render& render) {
  for (int side : render.size) checkRange("render.size", side, 1, limits::pictureSide);
  checkRange("render.samples", render.samples, 1, limits::samples);
  checkRange("render.photons", render.photons, 1, mostPhotons);
  checkRange("render.exposure", render.exposure, -mostStops, mostStops);
  checkRange("render.glare", render.glare, 0, 1);
  if (render.playback) checkRange("render.playback", *render.playback, 0.01, 1000);
  if (render.mode == RenderMode::realtime && render.denoiser == Denoiser::oidn)
    throw SceneError("render.denoiser", R"("oidn" applies only to mode = "offline"; use "filter")");
}

}  // namespace meniscus
