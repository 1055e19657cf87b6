// Keeping the pool packed, in order of birth.
#ifndef MENISCUS_WHITEWATER_POOL_KERNELS_H
#define MENISCUS_WHITEWATER_POOL_KERNELS_H

#include "liquid/boundary/container.h"
#include "liquid/sources/drain.h"
#include "whitewater/diffuse_particles.h"

BEGIN_KERNELS

struct MarkSurvivorsArgs {
  Container container;
  Shapes drains;
  Particles before;
  Uints living;  ///< How many there were before this step's births.
  DiffuseParticles diffuse;
  Uints marks;
};

inline void markSurvivors(IN(MarkSurvivorsArgs) args, uint place) {
  const float wettingGap = 0.26f;  // Just beyond where contact leaves a particle.
  DiffuseParticle particle = loadDiffuse(args.diffuse, place);
  // Spray wets what it strikes. Anything else is lost only if a solid has wedged it.
  float leastGap = particle.kind == sprayKind ? wettingGap : 0.0f;

  vec3 start = place < args.living.at[0] ? positionOf(args.before, place) : particle.position;
  bool survives = particle.life > 0.0f && isWithin(args.container.domain, particle.position) &&
                  isWithin(growBounds(wallsForParticles(args.container), -leastGap), particle.position) &&
                  nearestCollider(args.container.colliders, particle.position).distance >= leastGap &&
                  !meetsDrain(args.drains, start, particle.position);
  args.marks.at[place] = survives ? 1u : 0u;
}
KERNEL(markSurvivors, MarkSurvivorsArgs, 15)

struct ListSurvivorsArgs {
  Uints places;  ///< The scan of the marks.
  Uints present;
  Uints order;
  Uints living;
};

inline void listSurvivors(IN(ListSurvivorsArgs) args, uint place) {
  uint packedPlace = args.places.at[place];
  if (args.places.at[place + 1u] != packedPlace) args.order.at[packedPlace] = place;
  if (place == 0u) args.living.at[0] = args.places.at[args.present.at[0]];
}
KERNEL(listSurvivors, ListSurvivorsArgs, 2)

struct TallyKindsArgs {
  Uints kind;
  Uints tallies;
};

inline void tallyKinds(IN(TallyKindsArgs) args, uint place) {
  atomicAdd(args.tallies.at[args.kind.at[place]], 1u);
}
KERNEL(tallyKinds, TallyKindsArgs, 2)

END_KERNELS

#endif
