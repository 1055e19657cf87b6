#include "render/integrators/indirect_lighting.h"

#include "render/film/pixels.h"
#include "render/integrators/indirect_kernels.h"
#include "render/integrators/restir_kernels.h"

namespace meniscus {

Footings Ambience::footingsFor(const Lens& lens) {
  if (footings_.size() < pixelsIn(lens.size)) footings_ = device_->allocate<Footing>(pixelsIn(lens.size));
  return footings_;
}

void Ambience::gather(const Scenery& scenery, const Lighting& lighting, const Lens& lens, uint pass,
                      bool resamples, Exposures exposures, PowerLedger ledger) {
  if (resamples && reservoirs_.size() < pixelsIn(lens.size))
    reservoirs_ = device_->allocate<Reservoir>(pixelsIn(lens.size));
  device_->run(GatherAmbientArgs{scenery, lighting, footings_, exposures, reservoirs_, ledger,
                                 uint(lens.size.x), pass, resamples},
               pixelsIn(lens.size));
  if (resamples) {
    resample(scenery, lens, pass, exposures);
  } else {
    forget();
  }
}

void Ambience::resample(const Scenery& scenery, const Lens& lens, uint pass, Exposures exposures) {
  ResampleAmbientArgs args{scenery, footings_, exposures, reservoirs_, earlier_,
                           mat3(0), vec3(0),   ivec2(0),  pass};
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
