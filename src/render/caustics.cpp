#include "render/caustics.h"

#include <bit>

#include "render/photon_kernels.h"

namespace meniscus {
namespace {

constexpr float photonsPerSpacing = 2;
constexpr float mostPhotons = 1 << 21;

/// The rectangle, in a basis whose last axis points at the sun, that a box's shadow fills.
Bounds seenFromSun(const Bounds& box, const mat3& basis) {
  Bounds seen = emptyBounds();
  for (int corner = 0; corner < 8; ++corner) {
    const vec3 point = mix(box.low, box.high, vec3(cornerOfCube(corner))) * basis;
    seen = mergeBounds(seen, {point, point});
  }
  return seen;
}

}  // namespace

Caustics::Caustics(Device& device) : device_(&device), lostPhotons_(device.allocate<uint>(1)) {}

CausticMap Caustics::trace(const Scenery& scenery, const Daylight& light, const Bounds& refractors,
                           float spacing) {
  const mat3 basis = frameAlongRay(light.towardSun);
  const Bounds seen = seenFromSun(refractors, basis);
  const vec2 sides(seen.high - seen.low);
  const float gap = max(spacing / photonsPerSpacing, sqrt(sides.x * sides.y / mostPhotons));
  const uvec2 photons(ceil(sides / gap));
  // From beyond whatever might shade the refractors.
  const float height = seen.high.z + length(scenery.extent) * 4;
  const Beam beam{basis * vec3(vec2(seen.low) + 0.5f * gap, height),
                  gap * basis[0],
                  gap * basis[1],
                  -light.towardSun,
                  photons.x,
                  light.sunIrradiance == vec3(0) ? 0 : photons.x * photons.y};

  // About a quarter full on open floor. A larger table would be slower, since lookups wait for memory.
  const std::size_t words = 4 * std::bit_ceil(max(beam.count, 1024u));
  if (entries_.size() < words) entries_ = device_->allocate<uint>(words);

  // A table that overflows is traced again at twice the size, so that no light is dropped.
  for (;;) {
    const CausticMap map{entries_, uint(entries_.size() / 4 - 1), 1 / (gap * photonsPerSpacing),
                         light.sunIrradiance / (unitsPerPhoton * photonsPerSpacing * photonsPerSpacing)};
    device_->clear(entries_);
    device_->clear(lostPhotons_);
    device_->run(TracePhotonsArgs{scenery, map, lostPhotons_, beam}, beam.count);
    if (device_->download(lostPhotons_)[0] == 0) return map;
    entries_ = device_->allocate<uint>(2 * entries_.size());
  }
}

}  // namespace meniscus
