#include "render/lights/lasers.h"

#include "render/lights/beam_kernels.h"

namespace meniscus {
namespace {

uint trailsOf(const LightSource& laser) { return laser.monochrome ? 1 : wavelengthCount; }

}  // namespace

Lasers::Lasers(Device& device, std::span<const LightSource> sources) : device_(&device) {
  uint trails = 0;
  for (const LightSource& source : sources) {
    if (source.lamp.kind != laserLamp) continue;
    lasers_.push_back(source);
    trails += trailsOf(source);
  }
  legCounts_ = device.allocate<uint>(trails);
  legs_ = device.allocate<Leg>(std::size_t{trails} * legsPerTrail);
}

Beams Lasers::trace(const SceneView& sceneView, PowerLedger ledger) {
  TraceBeamsArgs args{
      .sceneView = sceneView, .beams = {legs_, legCounts_, uint(legCounts_.size())}, .ledger = ledger};
  for (const LightSource& laser : lasers_) {
    args.sceneView.optics = laser.monochrome.value_or(sceneView.optics);
    args.laser = laser.lamp;
    args.haze = laser.haze;
    args.firstBand = trailsOf(laser);
    device_->run(args, trailsOf(laser));
    args.firstTrail += trailsOf(laser);
  }
  return args.beams;
}

}  // namespace meniscus
