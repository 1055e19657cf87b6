#pragma once

#include "geometry/bounds.h"
#include "meniscus/scene.h"
#include "render/film/gbuffer.h"

namespace meniscus {

/// Frames `subject`, in cells, unless the camera says otherwise.
Lens aimLens(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell);

/// With the position and target that `aimLens` would choose, and without keyframes.
Camera completed(const Camera& camera, ivec2 size, const Bounds& subject, double metresPerCell);

/// The camera at `time` along its keyframes, for `aimLens`.
Camera cameraAt(const Camera& camera, double time, ivec2 size, const Bounds& subject, double metresPerCell);

/// The same view in more or fewer pixels.
Lens resized(const Lens& lens, ivec2 size);

/// Any run of these places covers a pixel evenly.
vec2 placeInSequence(uint number);

Viewpoint viewpointOf(const Lens& lens);
Interval intervalBetween(const Lens& before, const Lens& now, double seconds);

/// In cells, at the distance of the domain's middle, and as if from outside it.
float usualPixelSide(const Lens& lens, const Bounds& stage);

}  // namespace meniscus
