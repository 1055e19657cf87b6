// What changes between steps when solids come, go or jump.
#ifndef MENISCUS_LIQUID_BOUNDARY_EDIT_KERNELS_H
#define MENISCUS_LIQUID_BOUNDARY_EDIT_KERNELS_H

#include "kernel/random.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/particles/particles.h"

BEGIN_KERNELS

struct RenumberCollidersArgs {
  CutFields cut;
  Uints numbers;  ///< By the old ones.
  uint count;
};

inline void renumberColliders(IN(RenumberCollidersArgs) args, uint item) {
  uint cell = tileCells + item;
  uint nearest = args.cut.nearestSolid.at[cell];
  if (nearest < args.count) args.cut.nearestSolid.at[cell] = args.numbers.at[nearest];
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.cut.grid, axis, cell);
    uint owner = args.cut.faceOwner.at[face];
    if (owner < args.count) args.cut.faceOwner.at[face] = args.numbers.at[owner];
  }
}
KERNEL(renumberColliders, RenumberCollidersArgs, 3)

const uint toPosition = ~0u;
const uint toNowhere = ~1u;

struct Relocation {
  uint particle;
  uint companion;  ///< Whose place and velocity it takes, or one of the two above.
  vec3 position;   ///< With a companion, the share of the way from that one to a random point of its cell.
};
BUFFER(Relocations, Relocation)

struct RelocateParticlesArgs {
  Particles sorted;
  Particles moved;
  Relocations relocations;
};

inline void relocateParticles(IN(RelocateParticlesArgs) args, uint item) {
  Relocation relocation = args.relocations.at[item];
  uint particle = relocation.particle;
  if (relocation.companion == toNowhere) {
    args.moved.offset.at[particle] = removedX;
    return;
  }
  vec3 position = relocation.position;
  if (relocation.companion != toPosition) {
    position = positionInCell(args.sorted, relocation.companion);
    uint random = scramble(args.sorted.id.at[particle]);
    for (int axis = 0; axis < 3; ++axis)
      position[axis] =
          mix(position[axis], floor(position[axis]) + nextRandom(random), relocation.position[axis]);
    storeVector(args.moved.velocity, args.moved.stride, particle,
                velocityOf(args.sorted, relocation.companion));
  }
  setPosition(args.moved, particle, position);
}
KERNEL(relocateParticles, RelocateParticlesArgs, 30)

END_KERNELS

#endif
