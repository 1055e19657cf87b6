// The stage that finds a path's next vertex.
//
// In a dense medium it also takes the isotropic steps of a random walk, of which there would be thousands. So
// the medium is thinned as the walk gets further from where it began, and its absorption alike, which keeps
// its colour.
#ifndef MENISCUS_RENDER_INTEGRATORS_RAY_TASK_H
#define MENISCUS_RENDER_INTEGRATORS_RAY_TASK_H

#include "render/materials/sampling.h"
#include "render/scene/scene_view.h"

BEGIN_RAY_CODE

struct RayTask {
  Ray ray;
  float limit;
  float scattering;  ///< If it has any, `limit` is of the whole walk, and is left at the way gone in the true
                     ///< medium.
  uint random;
};

inline RayTask taskFor(IN(Ray) ray, float limit) {
  RayTask task = {ray, limit, 0.0f, 0u};
  return task;
}

inline Hit traceTask(IN(SceneView) sceneView, INOUT(RayTask) task) {
  const float freePathsToStart = 8.0f;
  const int mostSteps = 256;
  vec3 start = task.ray.origin;
  float gone = 0.0f;
  for (int step = 0;; ++step) {
    float limit = task.limit;
    float thinning = 1.0f;
    if (task.scattering > 0.0f) {
      thinning = max(task.scattering * length(task.ray.origin - start) / freePathsToStart, 1.0f);
      limit = -log(1.0f - nextRandom(task.random)) * thinning / task.scattering;
    }
    Hit hit = nextHitWithin(sceneView, task.ray, limit);
    gone += hit.distance / thinning;
    if (task.scattering == 0.0f || hit.what != nothing || gone > task.limit || step == mostSteps) {
      task.limit = gone;
      return hit;
    }
    task.ray.origin += hit.distance * task.ray.direction;
    task.ray.direction = anyDirection(nextRandomPair(task.random));
  }
}

END_RAY_CODE

#endif
