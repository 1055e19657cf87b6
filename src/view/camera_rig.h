#pragma once

#include "render/camera/lens.h"
#include "sim/compiled_scene.h"

namespace meniscus {

/// A scene's camera at any time, with what it leaves out chosen so as to frame the scene.
class CameraRig {
 public:
  /// `compiled` must outlive this.
  explicit CameraRig(const CompiledScene& compiled);

  const Camera& camera() const { return camera_; }
  /// Throws SceneError, and then changes nothing.
  void setCamera(const Camera& camera);

  /// With nothing left out, and no keyframes.
  Camera poseAt(double time, ivec2 size) const;
  /// `time` is `secondsAhead` of the bodies.
  Lens lensAt(double time, double secondsAhead, ivec2 size) const;

 private:
  /// Moved, and with the travel of the solid that it follows.
  Camera movedCameraAt(double time, double secondsAhead, ivec2 size) const;

  const CompiledScene* compiled_;
  Camera camera_;
  glm::dvec3 zero_;  ///< See CompiledScene. Cameras are as given, and lenses moved.
  Bounds subject_;
  double cell_;
};

}  // namespace meniscus
