// Particles that enter and leave.
#ifndef MENISCUS_LIQUID_SOURCES_SOURCE_KERNELS_H
#define MENISCUS_LIQUID_SOURCES_SOURCE_KERNELS_H

#include "liquid/boundary/collider_flux.h"
#include "liquid/boundary/collider_rays.h"
#include "liquid/particles/source_attributes.h"
#include "liquid/sources/drain.h"
#include "liquid/sources/inlet.h"
#include "liquid/transfer/g2p_kernels.h"
#include "liquid/volume_units.h"

BEGIN_KERNELS

struct Birth {
  vec3 origin;  ///< On the emitter's disc, or downstream of its shape.
  vec3 flight;  ///< From there until the step's end.
  vec3 velocity;
  SourceAttributes attributes;
  float share;
  /// With a shape, the origin goes upstream as far as a ray from `probe` does to meet it, and a miss is no
  /// birth. The probe is where the origin would be, had the shape been in its present pose.
  uint shape;
  vec3 upstream;
  vec3 probe;
  vec3 probeDirection;
};
BUFFER(Births, Birth)

inline void tallyDrained(RemovedParticleCounts removed, Uints drainedVolume, float share) {
  atomicAdd(removed.at[0].drained, 1u);
  atomicAddWide(drainedVolume, volumeUnitsOf(share));
}

struct EmitParticlesArgs {
  Container container;
  Particles particles;
  Floats affine;
  Births births;
  Shapes emitterShapes;
  Shapes drains;
  RemovedParticleCounts removed;
  Uints drainedVolume;  ///< That of `removed`.
  Uints highIds;        ///< Written if hasHighIds.
  SourceStreams streams;
  uvec2 firstId;
  uint firstPlace;
  uint hasAffine;
  uint hasHighIds;
};

inline void emitParticles(IN(EmitParticlesArgs) args, uint item) {
  Birth birth = args.births.at[item];
  uint particle = args.firstPlace + item;
  bool isMissed = false;
  if (birth.shape != discEmitter) {
    float back =
        distanceUpstream(args.emitterShapes, birth.shape, birth.probe, birth.probeDirection, farAway);
    birth.origin += min(back, 1e7f) * birth.upstream;
    isMissed = !isWithin(growBounds(args.container.domain, 1e-3f), birth.origin);
  }

  // An emitter may lie on a solid's side, so the test is made a little way out from it.
  vec3 position = birth.origin + wallGap * directionOrUp(birth.velocity);
  IN(ColliderSet) colliders = args.container.colliders;
  ColliderList near = collidersNear(colliders, position, allColliders);
  if (isMissed || depthInColliders(colliders, near, position) > 0.0f) {
    atomicAdd(args.removed.at[0].refused, 1u);
    position.x = removedX;
  } else {
    vec3 direction = directionOrUp(birth.flight);
    float left = length(birth.flight);
    ColliderHit wall = firstHit(colliders, ofKinds(near, thinColliders), position, direction, left);
    left = birth.flight == vec3(0.0f) ? 0.0f : min(left, wall.distance) - wallGap;
    for (int stride = 0; stride < 8; ++stride) {
      float free = min(left, nearestThickCollider(colliders, position).distance);
      position += free * direction;
      left -= free;
    }
    position = clamp(position, args.container.domain.low + wallGap, args.container.domain.high - wallGap);
    if (meetsDrain(args.drains, birth.origin, position)) {
      tallyDrained(args.removed, args.drainedVolume, birth.share);
      position.x = removedX;
    }
  }
  storeVector(args.particles.offset, args.particles.stride, particle, position);
  storeVector(args.particles.velocity, args.particles.stride, particle, birth.velocity);
  uint id = args.firstId.x + item;
  args.particles.id.at[particle] = id;
  if (args.hasHighIds != 0u) args.highIds.at[particle] = args.firstId.y + (id < item ? 1u : 0u);
  if (args.particles.hasShares != 0u) args.particles.share.at[particle] = birth.share;
  setSourceAttributes(args.streams, particle, birth.attributes);
  for (int axis = 0; axis < 3 && args.hasAffine != 0u; ++axis)
    setGradient(args.affine, args.particles.stride, particle, axis, vec3(0.0f));
}
KERNEL(emitParticles, EmitParticlesArgs, 50)

struct OpenInletArgs {
  CutFields cut;
  Floats flux;
  Shapes emitterShapes;
  Inlet inlet;
  CellRegion region;
};

/// Lets the stream through the wall or solid that an emitter sits on, which would otherwise hold it back.
inline void openInlet(IN(OpenInletArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  for (int axis = 0; axis < 3 && isStored(cellIndex(args.cut.grid, cell)); ++axis) {
    float cover = inletCover(args.inlet, args.emitterShapes, faceCentre(cell, axis));
    uint face = faceIndex(args.cut.grid, axis, cellIndex(args.cut.grid, cell));
    if (cover == 0.0f) continue;
    // The stream takes the place of the collider's own flux.
    args.flux.at[face] = cover * (1.0f - args.cut.openArea.at[face]) * args.inlet.velocity[axis] -
                         colliderFlux(args.cut, cell, axis);
  }
}
KERNEL(openInlet, OpenInletArgs, 30)

struct DriveInletArgs {
  CutFields cut;
  Uints activeRows;  ///< Marks; the fields must stay zero elsewhere.
  Floats flux;
  Floats velocity;
  Floats change;
  Shapes emitterShapes;
  Inlet inlet;
  CellRegion region;
  uint hasChange;
};

/// Gives those faces the stream's velocity for particles to read, and shuts them again.
inline void driveInlet(IN(DriveInletArgs) args, uint item) {
  ivec3 cell = args.region.low + cellOfBox(args.region.size, item);
  uint index = cellIndex(args.cut.grid, cell);
  for (int axis = 0; axis < 3 && isStored(index); ++axis) {
    uint face = faceIndex(args.cut.grid, axis, index);
    if (inletCover(args.inlet, args.emitterShapes, faceCentre(cell, axis)) == 0.0f) continue;
    args.flux.at[face] = 0.0f;
    if (args.cut.openArea.at[face] > 0.0f || args.activeRows.at[rowOf(index)] == 0u) continue;
    args.velocity.at[face] = args.inlet.velocity[axis];
    if (args.hasChange != 0u) args.change.at[face] = 0.0f;
  }
}
KERNEL(driveInlet, DriveInletArgs, 30)

struct DrainParticlesArgs {
  Particles before;
  Particles particles;
  Shapes drains;
  RemovedParticleCounts removed;
  Uints drainedVolume;  ///< That of `removed`.
  Bounds domain;
};

inline void drainParticles(IN(DrainParticlesArgs) args, uint particle) {
  vec3 position = positionOf(args.particles, particle);

  if (!isWithin(args.domain, position) ||
      meetsDrain(args.drains, positionOf(args.before, particle), position)) {
    args.particles.offset.at[particle] = removedX;
    tallyDrained(args.removed, args.drainedVolume, shareOf(args.particles, particle));
  }
}
KERNEL(drainParticles, DrainParticlesArgs, 10)

struct DrainAtSidesArgs {
  DrainParticlesArgs drain;
  Bins bins;
};

/// The same where there are no drains, at less cost. An item is a layer of a tile.
inline void drainAtSides(IN(DrainAtSidesArgs) args, uint layer) {
  IN(Particles) particles = args.drain.particles;
  ParticleRange range = particlesOfLayer(args.bins, layer);
  if (range.begin == range.end) return;
  vec3 corner = vec3(tileCornerOf(particles, range.begin));
  uint count = 0u;
  uint volume = 0u;
  for (uint particle = range.begin; particle < range.end; ++particle) {
    if (isWithin(args.drain.domain, corner + offsetOf(particles, particle))) continue;
    particles.offset.at[particle] = removedX;
    ++count;
    volume += volumeUnitsOf(shareOf(particles, particle));
  }
  if (count == 0u) return;
  atomicAdd(args.drain.removed.at[0].drained, count);
  atomicAddWide(args.drain.drainedVolume, volume);
}
KERNEL(drainAtSides, DrainAtSidesArgs, 500)

END_KERNELS

#endif
