// Light that reaches a diffuse surface by way of water, glass or metal. What comes straight from a lamp is
// for shadow rays to find, so nothing is counted twice; only a laser has no shadow rays.
//
// A photon carries eight wavelengths along one path, and lays them out side by side where it lands. One that
// fans out widely, as in a prism, is traced again for each wavelength.
#ifndef MENISCUS_RENDER_PHOTON_KERNELS_H
#define MENISCUS_RENDER_PHOTON_KERNELS_H

#include "film/exposure.h"
#include "render/aperture.h"
#include "render/differentials.h"
#include "render/footprints.h"
#include "render/ledger.h"
#include "render/lighting.h"
#include "render/whitewater_cover.h"

BEGIN_KERNELS

struct TracePhotonsArgs {
  Scenery scenery;
  CausticMap map;
  DotBins whitewater;
  PowerLedger ledger;
  Lamp lamp;
  Aperture aperture;
  vec2 blend;  ///< The share of the map that these photons make up, by history.
  uint seed;
};

struct Photon {
  Ray ray;
  Differentials change;
  Spectrum power;  ///< Relative to the strength with which it set out.
  uint history;
};

struct Emission {
  Photon photon;
  float strength;
};

inline Emission emit(IN(TracePhotonsArgs) args, uint item) {
  IN(Aperture) grid = args.aperture;
  vec3 offset = float(item % grid.size.x) * grid.alongRow + float(item / grid.size.x) * grid.alongColumn;
  mat3 sides = mat3(grid.alongRow, grid.alongColumn, vec3(0.0f));
  float area = length(grid.alongRow) * length(grid.alongColumn);
  Photon photon = {{grid.origin, grid.direction, airMedium},
                   {sides, mat3(0.0f)},
                   evenSpectrum(0.0f),
                   args.map.histories - 1u};
  vec3 power = area * args.lamp.color;
  if (shinesParallel(args.lamp)) {
    photon.ray.origin += offset;
  } else {
    float nearness = 1.0f / length(grid.direction + offset);
    vec3 direction = (grid.direction + offset) * nearness;
    photon.ray.direction = direction;
    photon.change.origin = mat3(0.0f);
    photon.change.direction = nearness * (sides - outerProduct(direction, direction * sides));
    power = area * nearness * nearness * nearness * intensityToward(args.lamp, direction);
  }
  if (args.lamp.kind == laserLamp) {
    float fromAxis = length(photon.ray.origin - args.lamp.position) / radiusOf(args.lamp);
    power *= 2.0f * max(1.0f - fromAxis * fromAxis, 0.0f) / areaOf(args.lamp);
  }
  float strength = brightness(power);
  if (strength > 0.0f) {
    photon.power = spectrumOf(args.scenery.optics.palette, power / strength);
    if (args.lamp.kind != sunLamp) photon.ray.medium = mediumAt(args.scenery, photon.ray.origin, ~0u);
  }
  Emission emission = {photon, strength};
  return emission;
}

/// In as many parts as the lattice can tell apart.
inline bool land(IN(TracePhotonsArgs) args, IN(Photon) photon, IN(Receiver) receiver, uint band,
                 float strength, float dither) {
  Palettes palette = args.scenery.optics.palette;
  vec3 spectral = photon.change.origin[2];
  float finest =
      max(1.0f / args.map.nodesPerLength, length(photon.change.origin[0] + photon.change.origin[1]) * 0.7f);
  uint first = band;
  uint parts = 1u;
  for (float apart = length(spectral) * widthOfBand(palette, band); apart > finest && first < wavelengthCount;
       apart *= 0.5f) {
    first *= 2u;
    parts *= 2u;
  }
  bool fits = true;
  for (uint part = first; part < first + parts; ++part) {
    Landing landing = {receiver, photon.change.origin,
                       colorOf(palette, times(photon.power, palette.at[0].members[part])), photon.history,
                       dither};
    landing.receiver.point += spectral * (palette.at[0].blueness[part] - palette.at[0].blueness[band]);
    landing.reach[2] *= part == wholeBand ? 0.0f : widthOfBand(palette, part / 2u);
    landing.units *= strength * args.blend[int(photon.history)] * args.map.unitsPerPower;
    if (isWithinLattice(args.map, landing.receiver.point))
      fits = deposit(args.map, landing, args.lamp.kind != laserLamp) && fits;
  }
  return fits;
}

const int mostWaitingPhotons = 3;

/// The fainter ways at the boundaries that a photon has passed.
struct WaitingPhotons {
  Photon list[mostWaitingPhotons];
  int count;
};

inline void forkPhoton(IN(Fork) fork, IN(Contact) contact, INOUT(Photon) photon,
                       INOUT(WaitingPhotons) waiting, INOUT(uint) random) {
  // Water mirrors 2 % head-on, which makes the caustics on a pool's walls and must not be left to chance.
  const float faintest = 0.018f;
  vec3 direction = photon.ray.direction;
  vec3 normal = facingNormal(contact, direction);
  bool hasRoom = waiting.count < mostWaitingPhotons;
  bool reflects = fork.reflectance > (hasRoom ? 0.5f : nextRandom(random));
  Photon incoming = photon;
  for (int way = 0; way < (hasRoom ? 2 : 1); ++way) {
    Photon onward = incoming;
    bool isReflection = reflects == (way == 0);
    if (hasRoom) onward.power *= isReflection ? fork.reflectance : 1.0f - fork.reflectance;
    if (way == 1 && !survives(onward.power, faintest, random)) return;
    onward.ray = isReflection ? fork.reflected : fork.refracted;
    onward.change = isReflection ? reflected(incoming.change, direction, normal, contact.curvature)
                                 : refracted(incoming.change, direction, normal, contact.curvature, fork);
    if (way == 0) {
      photon = onward;
    } else {
      waiting.list[waiting.count++] = onward;
    }
  }
}

/// Follows one band of a photon. False, with nothing landed, if the whole band fans out too widely.
inline bool fly(IN(TracePhotonsArgs) args, IN(Emission) emission, uint band, uint random,
                INOUT(Accounts) accounts) {
  const int mostSegments = 48;
  const float widestFan = 0.012f;  // Radians; water and crown glass stay below it but for grazing rays.
  IN(Scenery) scenery = args.scenery;
  Palettes palette = scenery.optics.palette;
  Photon photon = emission.photon;
  photon.power = times(photon.power, palette.at[0].members[band]);
  WaitingPhotons waiting;
  waiting.count = 0;
  bool isMainWay = true;

  for (int segment = 0; segment < mostSegments; ++segment) {
    Hit hit = nextHit(scenery, photon.ray);
    float leaving = powerOf(palette, photon.power);
    photon.power = transmitted(scenery.optics, photon.ray.medium, hit.distance, photon.power);
    if (photon.ray.medium == waterMedium || hit.what >= liquidSurface)
      photon.power *=
          shareThroughFroth(args.whitewater, photon.ray.origin, photon.ray.direction, hit.distance);
    float arriving = powerOf(palette, photon.power);
    accounts.absorbed += leaving - arriving;

    if (hit.what == nothing) {
      accounts.escaped += arriving;
    } else {
      Contact contact = contactAt(scenery, photon.ray, hit);
      carryTo(hit, photon.ray.direction, photon.change);
      uint kind = finishKindOf(scenery, hit);
      if (hit.what >= liquidSurface || scenery.finishes.at[hit.solid].moves != 0u)
        photon.history = movingLight;
      if (kind == clearFinish || kind == metalFinish) {
        if (hit.what == solidSide) contact.curvature = curvatureOfSolid(scenery.solids, hit, contact);
        if (kind == clearFinish) {
          Fork fork = forkAt(scenery.optics, photon.ray, contact,
                             mediumBeyond(scenery, photon.ray, hit, contact), band);
          if (isMainWay && fanningOf(palette, fork, contact, band) > widestFan && hit.what == solidSide)
            return false;
          forkPhoton(fork, contact, photon, waiting, random);
        } else {
          vec3 direction = photon.ray.direction;
          vec3 facet = meetMetal(scenery, hit, contact, nextRandomPair(random), photon.ray, photon.power);
          photon.change = reflected(photon.change, direction, facet, contact.curvature);
          scatterDifferentials(scenery.finishes.at[hit.solid].roughness, photon.ray.direction, photon.change);
          accounts.absorbed += arriving - powerOf(palette, photon.power);
        }
        if (survives(photon.power, 0.002f, random)) continue;
      } else if (kind == emissiveFinish) {
        accounts.absorbed += arriving;
      } else if (segment == 0 && args.lamp.kind != laserLamp) {
        accounts.direct += arriving;
      } else {
        accounts.landed += arriving;
        if (!land(args, photon, receiverAt(scenery, hit, contact), band, emission.strength,
                  nextRandom(random)))
          accounts.isTableFull = true;
      }
    }
    if (waiting.count == 0) return true;
    photon = waiting.list[--waiting.count];
    isMainWay = false;
  }
  accounts.isCutShort = true;
  return true;
}

inline void tracePhotons(IN(TracePhotonsArgs) args, uint item) {
  Emission emission = emit(args, item);
  if (!(emission.strength > 0.0f)) return;
  Accounts accounts = emptyAccounts();
  for (uint attempt = 0u; attempt <= wavelengthCount; ++attempt) {
    uint band = attempt == 0u ? wholeBand : wavelengthCount + attempt - 1u;
    bool isDone = fly(args, emission, band, scramble(item) + args.seed, accounts);
    if (attempt == 0u && isDone) break;
    if (attempt == 0u) accounts = emptyAccounts();
  }
  book(args.ledger, item, accounts, emission.strength * args.blend.x * args.map.unitsPerPower);
}
RAY_KERNEL(tracePhotons, TracePhotonsArgs, 1000)

END_KERNELS

#endif
