// Photon tracing for caustics (Jensen 1996): light that reaches a diffuse surface by way of water, glass or
// metal. What comes straight from a lamp is for shadow rays to find, so nothing is counted twice; only a
// laser has no shadow rays.
//
// Photons leave on a regular grid and carry ray differentials, so each is splatted over its own footprint
// (Schjøth et al. 2007) and the map has no noise. A photon carries eight wavelengths along one path, and lays
// them out side by side where it lands. One that disperses widely, as in a prism, is traced again for each
// wavelength.
#ifndef MENISCUS_RENDER_CAUSTICS_PHOTON_FLIGHT_H
#define MENISCUS_RENDER_CAUSTICS_PHOTON_FLIGHT_H

#include "render/caustics/aperture.h"
#include "render/caustics/differentials.h"
#include "render/caustics/footprints.h"
#include "render/film/film_pixel.h"
#include "render/integrators/power_ledger.h"
#include "render/lights/lighting.h"
#include "render/scene/foam.h"
#include "render/scene/whitewater_cover.h"

BEGIN_KERNELS

struct TracePhotonsArgs {
  SceneView sceneView;
  CausticMap map;
  WhitewaterField whitewater;
  PowerLedger ledger;
  Lamp lamp;
  Aperture aperture;
  vec2 blend;  ///< The share of the map that these photons make up, by history.
  uint seed;
};

END_KERNELS
BEGIN_RAY_CODE

struct Photon {
  Ray ray;
  Differentials change;
  Spectrum power;  ///< Relative to the strength with which it set out.
  uint history;
  uvec2 place;  ///< In the grid of the photons that take the same way.
};

struct Emission {
  Photon photon;
  float strength;
};

inline Emission emit(IN(TracePhotonsArgs) args, uint item) {
  IN(Aperture) grid = args.aperture;
  uvec2 place = uvec2(item % grid.size.x, item / grid.size.x);
  vec3 offset = float(place.x) * grid.alongRow + float(place.y) * grid.alongColumn;
  mat3 sides = mat3(grid.alongRow, grid.alongColumn, vec3(0.0f));
  float area = length(grid.alongRow) * length(grid.alongColumn);
  Photon photon = {{grid.origin, grid.direction, airMedium},
                   {sides, mat3(0.0f)},
                   evenSpectrum(0.0f),
                   args.map.histories - 1u,
                   place};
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
    photon.power = spectrumOf(args.sceneView.optics.palette, power / strength);
    if (args.lamp.kind != sunLamp) photon.ray.medium = mediumAt(args.sceneView, photon.ray.origin, ~0u);
  }
  Emission emission = {photon, strength};
  return emission;
}

/// In as many parts as the lattice can tell apart.
inline bool land(IN(TracePhotonsArgs) args, IN(Photon) photon, IN(Receiver) receiver, uint band,
                 float strength, float dither) {
  Palettes palette = args.sceneView.optics.palette;
  vec3 spectral = photon.change.origin[2];
  float finest =
      max(1.0f / args.map.nodesPerLength, length(photon.change.origin[0] + photon.change.origin[1]) * 0.7f);
  uint first = band;
  uint parts = 1u;
  float apart = length(spectral) * widthOfBand(palette, band);
  while (apart > finest * float(parts) && first < wavelengthCount) {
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

const uint mostWaitingPhotons = 3u;
const uint mostPhotonSegments = 48u;

/// The fainter way at a boundary, which waits on a stack. The stack itself is not passed around, since GLSL
/// would copy it whole for each call.
struct PhotonBranch {
  Photon photon;
  bool hasRoom;
  bool waits;
};

/// Leaves a faint way to one photon of each four, with their power and footprint. Unlike a choice at random
/// this makes no noise. The boundaries take the four in turn.
inline bool thinOut(uint turn, INOUT(Photon) photon) {
  const mat3 doubled = mat3(2.0f, 0.0f, 0.0f, 0.0f, 2.0f, 0.0f, 0.0f, 0.0f, 1.0f);
  if (photon.place.x % 2u + photon.place.y % 2u * 2u != turn % 4u) return false;
  photon.place /= 2u;
  photon.power *= 4.0f;
  photon.change.origin = photon.change.origin * doubled;
  photon.change.direction = photon.change.direction * doubled;
  return true;
}

inline void turnPhoton(IN(FresnelSplit) fork, IN(Interaction) interaction, bool reflects,
                       INOUT(Photon) photon) {
  vec3 direction = photon.ray.direction;
  vec3 normal = facingNormal(interaction, direction);
  photon.ray = reflects ? fork.reflected : fork.refracted;
  photon.change = reflects ? reflected(photon.change, direction, normal, interaction.curvature)
                           : refracted(photon.change, direction, normal, interaction.curvature, fork);
}

inline void forkPhoton(IN(FresnelSplit) fork, IN(Interaction) interaction, uint turn, INOUT(Photon) photon,
                       INOUT(PhotonBranch) branch, INOUT(uint) random) {
  const float faint = 0.2f;
  const float faintest = 0.018f;
  bool hasRoom = branch.hasRoom;
  bool reflects = fork.reflectance > (hasRoom ? 0.5f : nextRandom(random));
  if (hasRoom) {
    float lesserShare = min(fork.reflectance, 1.0f - fork.reflectance);
    Photon lesser = photon;
    lesser.power *= lesserShare;
    photon.power *= 1.0f - lesserShare;
    if ((lesserShare > faint || thinOut(turn, lesser)) && survives(lesser.power, faintest, random)) {
      turnPhoton(fork, interaction, !reflects, lesser);
      branch.photon = lesser;
      branch.waits = true;
    }
  }
  turnPhoton(fork, interaction, reflects, photon);
}

/// What becomes of a photon at glass or metal.
inline void meetShiny(IN(SceneView) sceneView, IN(Hit) hit, IN(Interaction) met, uint band, uint turn,
                      INOUT(Photon) photon, INOUT(PhotonBranch) branch, INOUT(Accounts) accounts,
                      INOUT(uint) random) {
  Interaction interaction = met;
  if (hit.what == solidSide && sceneView.materials.at[hit.solid].isFaceted == 0u)
    interaction.curvature = curvatureOfSolid(sceneView.solids, hit, interaction);
  if (isClear(sceneView, hit)) {
    uint beyond = mediumBeyond(sceneView, photon.ray, hit, interaction);
    forkPhoton(fresnelSplitAt(sceneView.optics, photon.ray, interaction, beyond, band), interaction, turn,
               photon, branch, random);
    // Refraction turns a ray about a quarter as far as a facet's mirror does.
    if (hit.what >= liquidSurface && sceneView.liquidRoughness > 0.0f)
      scatterDifferentials(0.7f * sceneView.liquidRoughness, photon.ray.direction, photon.change);
    return;
  }
  vec3 direction = photon.ray.direction;
  accounts.absorbed += powerOf(sceneView.optics.palette, photon.power);
  vec3 facet = meetMetal(sceneView, hit, interaction, nextRandomPair(random), photon.ray, photon.power);
  accounts.absorbed -= powerOf(sceneView.optics.palette, photon.power);
  photon.change = reflected(photon.change, direction, facet, interaction.curvature);
  scatterDifferentials(sceneView.materials.at[hit.solid].roughness, photon.ray.direction, photon.change);
}

/// Flint glass does; water, ice and crown glass have a third of its dispersion or less.
inline bool fansOutWidely(IN(Optics) optics, uint medium, uint band) {
  return optics.media.at[medium].dispersion * widthOfBand(optics.palette, band) > 0.008f;
}

/// Of one band of a photon, along all its ways.
struct Flight {
  Accounts accounts;
  float strength;
  uint item;
  uint band;
  uint random;
  uint segment;
  uint waitingCount;
  uint isMainWay;
};

/// The first stage. False if the lamp sends no light this way.
inline bool launch(IN(TracePhotonsArgs) args, uint item, uint band, INOUT(Photon) photon,
                   INOUT(Flight) flight) {
  Emission emission = emit(args, item);
  photon = emission.photon;
  photon.power = times(photon.power, args.sceneView.optics.palette.at[0].members[band]);
  Flight fresh = {emptyAccounts(), emission.strength, item, band, scramble(item) + args.seed, 0u, 0u, 1u};
  flight = fresh;
  return emission.strength > 0.0f;
}

/// The stage for the way to a hit.
inline void dimPhoton(IN(TracePhotonsArgs) args, IN(Hit) hit, INOUT(Photon) photon, INOUT(Flight) flight) {
  float leaving = powerOf(args.sceneView.optics.palette, photon.power);
  photon.power = transmittedAlong(args.sceneView, photon.ray, hit.distance, photon.power);
  if (hasWhitewater(args.whitewater) && (photon.ray.medium == waterMedium || hit.what >= liquidSurface)) {
    photon.power *= shareThroughFroth(args.whitewater, photon.ray.origin, photon.ray.direction, hit.distance);
    if (hit.what == liquidSurface)
      photon.power *=
          1.0f - 0.6f * meanFoamAt(args.whitewater, photon.ray.origin + hit.distance * photon.ray.direction);
  }
  flight.accounts.absorbed += leaving - powerOf(args.sceneView.optics.palette, photon.power);
  if (hit.what != nothing) carryTo(hit, photon.ray.direction, photon.change);
  if (hit.what >= liquidSurface ||
      (hit.what != nothing && args.sceneView.materials.at[hit.solid].moves != 0u))
    photon.history = movingLight;
}

/// The stage that leaves in the map what a surface takes of it.
inline void depositPhoton(IN(TracePhotonsArgs) args, IN(Hit) hit, INOUT(Photon) photon,
                          INOUT(Flight) flight) {
  uint kind = materialKindOf(args.sceneView, hit);
  float arriving = powerOf(args.sceneView.optics.palette, photon.power);
  bool isDirect = flight.segment == 0u && args.lamp.kind != laserLamp;
  if (hit.what == nothing) {
    flight.accounts.escaped += arriving;
    return;
  }
  if (kind == dielectricMaterial ||
      (kind == conductorMaterial &&
       (isDirect || causticShareOf(args.sceneView.materials.at[hit.solid].roughness) == 0.0f)))
    return;
  if (kind == emissiveMaterial || (kind == diffuseMaterial && args.sceneView.farSea.exists != 0u &&
                                   arriving < 1e-4f)) {  // As on a deep bed.
    flight.accounts.absorbed += arriving;
  } else if (isDirect) {
    flight.accounts.direct += arriving;
  } else {
    // Rough metal is lit by it, and mirrors it on as well.
    if (kind == diffuseMaterial) flight.accounts.landed += arriving;
    Interaction interaction = {photon.ray.origin + hit.distance * photon.ray.direction,
                               dot(hit.normal, photon.ray.direction) > 0.0f ? -hit.normal : hit.normal,
                               hit.normal, mat3(0.0f)};
    if (hit.what == ground)
      interaction.point = vec3(interaction.point.x, args.sceneView.groundLevel, interaction.point.z);
    if (!land(args, photon, receiverAt(args.sceneView, hit, interaction), flight.band, flight.strength,
              nextRandom(flight.random)))
      flight.accounts.isTableFull = 1u;
  }
}

/// The stage for glass and metal. False if this way ends.
inline bool turnAtShiny(IN(TracePhotonsArgs) args, IN(Hit) hit, INOUT(Photon) photon,
                        INOUT(PhotonBranch) branch, INOUT(Flight) flight) {
  uint kind = materialKindOf(args.sceneView, hit);
  branch.hasRoom = flight.waitingCount < mostWaitingPhotons;
  branch.waits = false;
  if (hit.what == nothing || (kind != dielectricMaterial && kind != conductorMaterial)) return false;
  meetShiny(args.sceneView, hit, interactionAt(args.sceneView, photon.ray, hit), flight.band, flight.segment,
            photon, branch, flight.accounts, flight.random);
  return survives(photon.power, flight.segment < 12u ? 0.002f : 0.05f, flight.random);
}

/// Then nothing has landed yet, and it begins again with each wavelength in turn.
inline bool mustPart(IN(TracePhotonsArgs) args, IN(Photon) photon, IN(Flight) flight) {
  return flight.isMainWay != 0u && fansOutWidely(args.sceneView.optics, photon.ray.medium, flight.band);
}

/// Books it. Returns the band that flies next, or 0.
inline uint endFlight(IN(TracePhotonsArgs) args, IN(Flight) flight) {
  bool isLast = flight.band == wholeBand || flight.band + 1u == bandCount;
  book(args.ledger, flight.item, flight.accounts, flight.strength * args.blend.x * args.map.unitsPerPower,
       isLast);
  return isLast ? 0u : flight.band + 1u;
}

END_RAY_CODE

#endif
