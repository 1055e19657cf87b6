// The particles that the sea brings in.
//
// Behind each face of a side lies a lattice of sites, as a fill has, in planes half a cell apart. It moves
// with the flow through that face, and a plane that crosses it becomes four particles. So liquid enters as
// evenly as it started.
#ifndef MENISCUS_LIQUID_SEA_INFLOW_KERNELS_H
#define MENISCUS_LIQUID_SEA_INFLOW_KERNELS_H

#include "liquid/particles/particles.h"
#include "liquid/sea/sea_cover.h"
#include "liquid/sea/side_faces.h"

BEGIN_KERNELS

struct Inflow {
  Container container;
  Waves waves;
  SideFaces faces;
  Floats velocities;
  Floats advances;  ///< How far each face's lattice has moved in since a plane last crossed, less a quarter
                    ///< cell.
  float levels[6];
  vec3 shift;  ///< Of the domain, in this step.
  float duration;
};

/// Of the plane that crossed last before this step; the others follow it.
inline float depthOfLastPlane(IN(Inflow) inflow, IN(SideFace) face, uint item) {
  return 0.25f + inflow.advances.at[item] +
         float(face.inward) * (inflow.duration * inflow.velocities.at[item] - inflow.shift[face.axis]);
}

inline vec3 middleOfPlane(IN(SideFace) face, float depth) {
  const float leastInset = 0.01f;  // Rounding must not put it outside.
  return faceCentre(face.cell, face.axis) +
         float(face.inward) * max(depth, leastInset) * vec3(axisStep(face.axis));
}

inline vec3 siteInPlane(IN(SideFace) face, vec3 middle, int number) {
  middle[axisAlongSide(face.side)] += number % 2 == 0 ? -0.25f : 0.25f;
  middle[axisUpSide(face.side)] += number < 2 ? -0.25f : 0.25f;
  return middle;
}

/// In the ledger's units.
inline uint volumeEntering(IN(Inflow) inflow, IN(SideFace) face, vec3 site) {
  float share = shareUnderWaves(inflow.waves, inflow.levels[face.side], site);
  if (share == 0.0f || !isWithin(inflow.container.domain, site)) return 0u;
  ColliderList colliders = collidersOfSites(inflow.container.colliders, ivec3(floor(site)));
  uint room = colliders.first == colliders.end ? wholeSite : siteVolume(inflow.container, colliders, site);
  return volumeUnitsOf(share * float(room) / float(wholeSite));
}

struct CountInflowArgs {
  Inflow inflow;
  Partition owners;
  Uints counts;
  Uints volume;  ///< Two words.
};

inline void countInflow(IN(CountInflowArgs) args, uint item) {
  SideFace face = sideFaceOf(args.inflow.faces, item);
  float last = depthOfLastPlane(args.inflow, face, item);
  uint count = 0u;
  uint volume = 0u;
  int sites = ownsCell(args.owners, face.cell) ? 4 * int(floor(2.0f * last)) : 0;
  for (int site = 0; site < sites; ++site) {
    vec3 middle = middleOfPlane(face, last - 0.5f * float(1 + (site >> 2)));
    uint units = volumeEntering(args.inflow, face, siteInPlane(face, middle, site & 3));
    count += min(units, 1u);
    volume += units;
  }
  args.counts.at[item] = count;
  if (volume != 0u) atomicAddWide(args.volume, volume);
}
KERNEL(countInflow, CountInflowArgs, 50)

struct AdmitInflowArgs {
  Inflow inflow;
  Uints starts;       ///< The scan of the counts.
  Uints startsOfAll;  ///< The same with those of all ranks.
  Particles particles;
  Floats affine;
  Uints highIds;  ///< Written if hasHighIds.
  uvec2 firstId;
  uint firstPlace;
  uint hasAffine;
  uint hasHighIds;
};

inline void admitInflow(IN(AdmitInflowArgs) args, uint item) {
  SideFace face = sideFaceOf(args.inflow.faces, item);
  float last = depthOfLastPlane(args.inflow, face, item);
  args.inflow.advances.at[item] = 0.5f * fract(2.0f * last) - 0.25f;
  uint next = args.starts.at[item];
  for (int plane = 1; plane <= int(floor(2.0f * last)) && next < args.starts.at[item + 1u]; ++plane) {
    vec3 middle = middleOfPlane(face, last - 0.5f * float(plane));
    vec3 velocity = waveVelocityAt(args.inflow.waves, middle);
    if (args.inflow.shift[face.axis] == 0.0f) velocity[face.axis] = args.inflow.velocities.at[item];
    for (int number = 0; number < 4; ++number) {
      vec3 site = siteInPlane(face, middle, number);
      uint units = volumeEntering(args.inflow, face, site);
      if (units == 0u) continue;
      uint particle = args.firstPlace + next;
      storeVector(args.particles.offset, args.particles.stride, particle, site);
      storeVector(args.particles.velocity, args.particles.stride, particle, velocity);
      args.particles.share.at[particle] = float(units) / float(unitsPerParticle);
      uint before = args.startsOfAll.at[item] + next - args.starts.at[item];
      uint id = args.firstId.x + before;
      args.particles.id.at[particle] = id;
      if (args.hasHighIds != 0u) args.highIds.at[particle] = args.firstId.y + (id < before ? 1u : 0u);
      for (int axis = 0; axis < 3 && args.hasAffine != 0u; ++axis)
        setGradient(args.affine, args.particles.stride, particle, axis, vec3(0.0f));
      ++next;
    }
  }
}
KERNEL(admitInflow, AdmitInflowArgs, 100)

END_KERNELS

#endif
