#include "liquid/pressure/shared_surfels.h"

#include "liquid/pressure/surfel_load_kernels.h"

namespace meniscus {

void SharedSurfels::read(TallySurfelsArgs& tally, uint batches, uint surfels) {
  device_->reserve(readings_, std::size_t{2} * surfels);
  device_->reserve(questions_, std::size_t{4} * surfels + 1);
  device_->reserve(points_, std::size_t{4} * surfels);
  device_->clear(readings_);
  device_->upload(questions_.from(0), {0u});
  tally.sharing = {.owners = tiles_->partition(),
                   .readings = readings_,
                   .questions = questions_,
                   .points = points_,
                   .pass = askingPass};
  device_->run(tally, batches);

  Ranks& ranks = device_->ranks();
  const uint asked = device_->download(questions_.from(0), 1)[0];
  const std::vector<std::uint64_t> starts = ranks.startsOf(3 * std::uint64_t{asked});
  if (starts.back() > 0) {
    const Buffer<vec3> all = device_->store(ranks.gather(device_->download(points_.from(0), asked), starts));
    samples_ = device_->allocate<PressureSample>(all.size());
    device_->run(
        SampleOpeningsArgs{
            .field = tally.field, .owners = tiles_->partition(), .points = all, .samples = samples_},
        all.size());
    device_->merge(samples_.from(0), all.size());
    tally.sharing.samples = samples_.from(starts[ranks.rank()] / 3);
    tally.sharing.pass = answeredPass;
    if (asked > 0) device_->run(tally, batches);
  }
  device_->merge(readings_.from(0), std::size_t{2} * surfels);
  tally.sharing.pass = summingPass;
}

}  // namespace meniscus
