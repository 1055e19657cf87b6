// Keeping the pool packed, in order of birth.
#ifndef MENISCUS_WHITEWATER_POOL_KERNELS_H
#define MENISCUS_WHITEWATER_POOL_KERNELS_H

#include "liquid/boundary/container.h"
#include "whitewater/diffuse_particles.h"

BEGIN_KERNELS

struct MarkSurvivorsArgs {
  Container container;
  Shapes drains;
  Specks specks;
  Uints marks;
};

inline void markSurvivors(IN(MarkSurvivorsArgs) args, uint place) {
  const float wettingGap = 0.26f;  // Just beyond where contact leaves a particle.
  Speck speck = loadSpeck(args.specks, place);
  // Spray wets what it strikes. Anything else is lost only if a solid has wedged it.
  float leastGap = speck.kind == sprayKind ? wettingGap : 0.0f;
  Bounds domain = {vec3(0.0f), args.container.extent};
  bool survives = speck.life > 0.0f && isWithin(domain, speck.position) &&
                  isWithin(growBounds(wallsOf(args.container), -leastGap), speck.position) &&
                  nearestShape(args.container.solids, speck.position).distance >= leastGap &&
                  nearestShape(args.drains, speck.position).distance >= 0.0f;
  args.marks.at[place] = survives ? 1u : 0u;
}
KERNEL(markSurvivors, MarkSurvivorsArgs, 15)

struct PackSurvivorsArgs {
  Specks source;
  Specks target;
  Uints places;  ///< The scan of the marks.
  Uints present;
  Uints living;
};

inline void packSurvivors(IN(PackSurvivorsArgs) args, uint place) {
  uint packedPlace = args.places.at[place];
  if (args.places.at[place + 1u] != packedPlace)
    storeSpeck(args.target, packedPlace, loadSpeck(args.source, place));
  if (place == 0u) args.living.at[0] = args.places.at[args.present.at[0]];
}
KERNEL(packSurvivors, PackSurvivorsArgs, 5)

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
