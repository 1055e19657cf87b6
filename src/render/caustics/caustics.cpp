#include "render/caustics/caustics.h"

#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "render/caustics/caustic_upkeep_kernels.h"
#include "render/caustics/photon_flight.h"

namespace meniscus {
namespace {

/// 3 GiB of tiles.
constexpr uint mostSlots = 1 << 22;

struct Cost {
  double photons = 0;
  double points = 0;  ///< Photons from one point of each lamp.
  double power = 0;
};

Cost costOf(const PhotonScene& scene, float gap) {
  Cost cost;
  for (const LightSource& source : scene.sources) {
    for (const PhotonBatch& batch : aimPhotons(source.lamp, scene.targets, gap, vec2(0.5f))) {
      const double photons = double(batch.aperture.size.x) * batch.aperture.size.y;
      if (source.lamp.kind != laserLamp) cost.photons += photons;
      cost.points += batch.share * photons;
      cost.power += powerBound(source.lamp, batch);
    }
  }
  return cost;
}

float sizeOfStage(const PhotonScene& scene) {
  return distance(scene.sceneView.backdrop.stage.low, scene.sceneView.backdrop.stage.high);
}

float gapWithin(const PhotonScene& scene, float finest, double mostPhotons) {
  const float coarsest = length(scene.targets.everything.high - scene.targets.everything.low);
  float gap = max(finest, 1e-5f * sizeOfStage(scene));
  for (double photons = 0; gap < coarsest && (photons = costOf(scene, gap).photons) > mostPhotons;)
    gap *= clamp(std::cbrt(float(photons / mostPhotons)), 1.03f, 2.0f);
  return gap;
}

}  // namespace

Caustics::Caustics(Device& device, PathScheduler& scheduler)
    : device_(&device), scheduler_(&scheduler), ledger_(device.allocate<LedgerPage>(ledgerPages)) {}

void Caustics::empty(const PhotonScene& scene, float spacing, uint histories) {
  // No node can overflow, even if all the light meets in it and the refractors grow.
  constexpr double unitsInAll = 1 << 28;
  const Cost cost = costOf(scene, spacing);
  const double wanted = std::max(cost.points / 8, (hasOverflowed_ ? 2.0 : 1.0) * slots_);
  slots_ = std::bit_ceil(uint(std::min<double>(wanted, mostSlots)));
  hasOverflowed_ = false;
  if (keys_.size() == slots_ + sheetFlags) {
    device_->run(FadeCausticsArgs{.map = map_, .kept = vec2(0)}, 8 * slots_);
    device_->clear(keys_);
  } else {
    keys_ = device_->allocate<uint>(slots_ + sheetFlags);
    tiles_ = device_->allocate<uint>(std::size_t{slots_} * tileWords);
  }
  map_ = {keys_,
          tiles_,
          keys_.from(slots_),
          slots_ - 1,
          cost.power > 0 ? histories : 0,
          1 / spacing,
          float(unitsInAll / std::max(cost.power, 1e-20))};
}

void Caustics::shoot(const PhotonScene& scene, float gap, vec2 blend, uint round) {
  if (map_.histories == 0) return;
  const vec2 shift = fract(0.5 + double(round) * glm::dvec2(0.5698402909980532, 0.7548776662466927));
  TracePhotonsArgs args{
      .sceneView = scene.sceneView, .map = map_, .whitewater = scene.whitewater, .ledger = ledger_};
  for (const LightSource& source : scene.sources) {
    args.lamp = source.lamp;
    args.sceneView.optics = source.monochrome.value_or(scene.wavelengths->set(round));
    for (const PhotonBatch& batch : aimPhotons(source.lamp, scene.targets, gap, shift)) {
      args.aperture = batch.aperture;
      args.blend = batch.share * blend;
      args.seed = scramble(args.seed + round);
      scheduler_->trace(args, batch.aperture.size.x * batch.aperture.size.y);
    }
  }
}

void Caustics::sendLedger() {
  if (sentLedger_) return;
  sentLedger_ = device_->readBack(ledger_.from(0), ledger_.size());
  device_->sendReadbacks();
}

std::vector<LedgerPage> Caustics::closeLedger() {
  sendLedger();
  std::vector<LedgerPage> pages = std::exchange(sentLedger_, std::nullopt).value().get();
  PhotonAccounts booked;
  const auto power = [&](uint units) { return double(int(units)) / map_.unitsPerPower; };
  for (const LedgerPage& page : pages) {
    if (page.emitted == 0 && page.overflows == 0) continue;
    booked = {booked.emitted + power(page.emitted), booked.direct + power(page.direct),
              booked.landed + power(page.landed), booked.absorbed + power(page.absorbed),
              booked.escaped + power(page.escaped)};
    cutShort_ += page.cutShort;
    hasOverflowed_ = hasOverflowed_ || page.overflows > 0;
  }
  if (booked.emitted > 0) accounts_ = booked;
  device_->clear(ledger_);
  return pages;
}

void Caustics::traceAfresh(const PhotonScene& scene, float spacing, double mostPhotons, uint rounds) {
  const float gap = gapWithin(scene, spacing, mostPhotons / rounds);
  forget();
  // A map that overflows is traced again at twice the size, so that no light is dropped.
  do {
    if (hasOverflowed_ && slots_ == mostSlots)
      throw DeviceError("the caustics need too much memory; lower render.size");
    empty(scene, gap, 1);
    for (uint round = 0; round < rounds; ++round) shoot(scene, gap, vec2(1 / float(rounds)), round);
    closeLedger();
  } while (hasOverflowed_);
}

void Caustics::traceOnward(const PhotonScene& scene, uint photons, bool hasChanged) {
  constexpr float shortHistory = 4;
  constexpr float longHistory = 32;
  // Lasers alone would otherwise ask for an endlessly fine lattice.
  const float finest = sizeOfStage(scene) / (8 * std::sqrt(float(photons)));
  const float gap = gapWithin(scene, finest, photons);
  // The lattice outlasts the refractors' bounds, until they have changed by much.
  const bool stillFits = abs(std::log2(gap * map_.nodesPerLength)) < 0.6f && map_.histories > 0;
  if (frames_.x == 0 || !stillFits || hasOverflowed_) {
    hasOverflowed_ =
        hasOverflowed_ && slots_ < photons;  // Beyond that the table is only full of stale tiles.
    empty(scene, gap, scene.hasStillLight ? 2 : 1);
    forget();
  }
  frames_ = min(frames_ + 1.0f, vec2(hasChanged ? shortHistory : longHistory, longHistory));
  device_->run(FadeCausticsArgs{.map = map_, .kept = 1.0f - 1.0f / frames_}, 8 * slots_);
  shoot(scene, gap, 1.0f / frames_, round_++);
}

PhotonAccounts Caustics::accounts() {
  closeLedger();
  return accounts_;
}

std::uint64_t Caustics::photonsCutShort() {
  closeLedger();
  return cutShort_;
}

void Caustics::askForStock(const Field& liquid) {
  if (sentLedger_) closeLedger();
  device_->run(BoundLiquidArgs{.liquid = liquid, .ledger = ledger_}, liquid.brickCount);
  sendLedger();
}

Bounds Caustics::takeStock(const Field& liquid, const Bounds& domain) {
  const float brickLength = brickSide / nodesPerCell;
  if (!sentLedger_) askForStock(liquid);
  uvec3 fromFar(0);
  uvec3 fromNear(0);
  for (const LedgerPage& page : closeLedger()) {
    fromFar = max(fromFar, glm::make_vec3(page.wetFromFar));
    fromNear = max(fromNear, glm::make_vec3(page.wetFromNear));
  }
  if (fromNear.x == 0) return emptyBounds();
  return {vec3(liquid.high - ivec3(fromFar)) * brickLength,
          min(vec3(liquid.low + ivec3(fromNear)) * brickLength, domain.high)};
}

}  // namespace meniscus
