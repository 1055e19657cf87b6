#include "render/integrators/indirect_lighting.h"

#include "render/film/pixels.h"
#include "render/integrators/random_walk.h"
#include "render/integrators/restir_kernels.h"

namespace meniscus {

GatherPoints IndirectLighting::gatherPointsFor(const Lens& lens) {
  if (gatherPoints_.size() < pixelsIn(lens.size))
    gatherPoints_ = device_->allocate<GatherPoint>(pixelsIn(lens.size));
  return gatherPoints_;
}

void IndirectLighting::gather(const SceneView& sceneView, const Lighting& lighting, const Lens& lens,
                              uint pass, bool resamples, Film film, PowerLedger ledger) {
  if (resamples && reservoirs_.size() < pixelsIn(lens.size))
    reservoirs_ = device_->allocate<Reservoir>(pixelsIn(lens.size));
  scheduler_->trace(GatherIndirectArgs{.sceneView = sceneView,
                                       .lighting = lighting,
                                       .gatherPoints = gatherPoints_,
                                       .sinks = {film, reservoirs_, farAway},
                                       .ledger = ledger,
                                       .width = uint(lens.size.x),
                                       .pass = pass,
                                       .resamples = resamples},
                    pixelsIn(lens.size));
  if (resamples) {
    resample(sceneView, lens, pass, film);
  } else {
    forget();
  }
}

void IndirectLighting::resample(const SceneView& sceneView, const Lens& lens, uint pass, Film film) {
  ResampleIndirectArgs args{.sceneView = sceneView,
                            .gatherPoints = gatherPoints_,
                            .film = film,
                            .reservoirs = reservoirs_,
                            .earlier = earlier_,
                            .earlierFilmFromWorld = mat3(0),
                            .earlierCamera = vec3(0),
                            .earlierSize = ivec2(0),
                            .pass = pass};
  if (earlierLens_) {
    args.earlierFilmFromWorld = inverse(mat3(earlierLens_->right, earlierLens_->down, earlierLens_->topLeft));
    args.earlierCamera = earlierLens_->position;
    args.earlierSize = earlierLens_->size;
  }
  device_->run(args, pixelsIn(lens.size));
  std::swap(reservoirs_, earlier_);
  earlierLens_ = lens;
}

}  // namespace meniscus
