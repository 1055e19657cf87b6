// Spawning of diffuse particles. Each cell counts its births from the potentials, a prefix sum numbers them,
// and those that fit in the pool are made. Random numbers are keyed by the step and by the cell or the birth,
// so no thread's timing can change them.
#ifndef MENISCUS_WHITEWATER_BIRTH_KERNELS_H
#define MENISCUS_WHITEWATER_BIRTH_KERNELS_H

#include "liquid/step_state.h"
#include "whitewater/diffuse_particles.h"
#include "whitewater/potentials.h"

BEGIN_KERNELS

/// Totals since time 0, each as its low and high word.
struct BirthTotals {
  uvec2 born;
  uvec2 overflow;
};
BUFFER(BirthTotalsBuffer, BirthTotals)

struct SpawnCells {
  Flow flow;
  Bins bins;
  Uints rows;
  Uints rowCount;
  Uints firstBirths;  ///< For each cell of the rows: its births, and after the scan the number of its first.
  vec3 birthRates;
  float inceptionSpeed;
  float metre;
  uint seed;
};

/// Births a second from a full cell, by kind.
inline vec3 birthRatesAt(IN(SpawnCells) cells, uint cell) {
  Potentials potentials = potentialsAt(cells.flow, cell, cells.inceptionSpeed, cells.metre);
  return cells.birthRates * vec3(0.3f * potentials.trappedAir,
                                 potentials.crest + 0.05f * potentials.trappedAir,
                                 0.5f * potentials.trappedAir);
}

struct CountBirthsArgs {
  SpawnCells cells;
  StepLengths step;

  float mostPerCell;  ///< Keeps the scan within 32 bits.
};

inline void countBirths(IN(CountBirthsArgs) args, uint item) {
  args.cells.firstBirths.at[item] = 0u;
  uint cell = cellOfItem(args.cells.rows, item);
  if (args.cells.flow.fraction.at[cell] < 0.1f) return;  // Lone particles have no surface to break.
  float potential = dot(birthRatesAt(args.cells, cell), vec3(1.0f));
  if (!(potential > 0.0f)) return;
  ParticleRange parents = particlesOfCell(args.cells.bins, cell);
  float expected =
      potential * float(parents.end - parents.begin) / particlesPerCell * args.step.at[0].duration;
  uvec3 place = uvec3(cellAt(args.cells.flow.cut.grid, cell));
  uint random = scramble(scramble(scramble(place.x + args.cells.seed) + place.y) + place.z);
  args.cells.firstBirths.at[item] = uint(min(expected + toUnitInterval(random), args.mostPerCell));
}
KERNEL(countBirths, CountBirthsArgs, 15)

inline uvec2 addToTotal(uvec2 total, uint amount) {
  return uvec2(total.x + amount, total.y + (total.x + amount < amount ? 1u : 0u));
}

struct AdmitBirthsArgs {
  Uints firstBirths;
  Uints rowCount;
  Uints living;
  Uints admitted;  ///< Three words: those made here, those made by all ranks, and those wanted by all.
  Uints present;   ///< The living and the admitted.
  BirthTotalsBuffer totals;
  uint capacity;
};

inline void admitBirths(IN(AdmitBirthsArgs) args, uint only) {
  uint wanted = args.firstBirths.at[args.rowCount.at[0] * rowLength];
  uint admitted = min(wanted, args.capacity - args.living.at[0]);
  args.admitted.at[0] = admitted;
  args.admitted.at[1] = admitted;
  args.admitted.at[2] = wanted;
  args.present.at[0] = args.living.at[0] + admitted;
  args.totals.at[only].born = addToTotal(args.totals.at[only].born, admitted);
  args.totals.at[only].overflow = addToTotal(args.totals.at[only].overflow, wanted - admitted);
}
KERNEL(admitBirths, AdmitBirthsArgs, 5)

/// A full pool thins the births evenly, and each then stands for more.
inline uint birthAmongWanted(uint birth, uint admitted, uint wanted) {
  uint skipped = uint((float(birth) + 0.5f) / float(admitted) * float(wanted - admitted));
  return min(birth + skipped, wanted - 1u);
}

inline uint cellOfBirth(IN(SpawnCells) cells, uint birth) {
  uint low = 0u;
  uint high = cells.rowCount.at[0] * rowLength;
  while (high - low > 1u) {
    uint middle = (low + high) / 2u;
    if (cells.firstBirths.at[middle] <= birth) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return cellOfItem(cells.rows, low);
}

/// Uniform in the unit ball.
inline vec3 randomOffset(INOUT(uint) random) {
  vec2 angles = nextRandomPair(random);
  float height = 2.0f * angles.x - 1.0f;
  float ring = sqrt(1.0f - height * height);
  return pow(nextRandom(random) + 1e-6f, 1.0f / 3.0f) *
         vec3(ring * cos(2.0f * pi * angles.y), height, ring * sin(2.0f * pi * angles.y));
}

struct SpawnDiffuseArgs {
  SpawnCells cells;
  Particles parents;  ///< The liquid's, moved but not yet sorted again.
  DiffuseParticles diffuse;
  Uints living;
  Uints admitted;
  BirthTotalsBuffer totals;
  Uints ownBirths;  ///< If isSplit, two words each: its number among all, and among those wanted here.
  vec3 sizes;
  uint isSplit;
};

/// One starts beside a particle of liquid, so never on the dry side of a thin wall.
inline void spawnDiffuse(IN(SpawnDiffuseArgs) args, uint item) {
  const float widestOffset = 0.5f;
  uint admitted = args.admitted.at[1];
  uint wanted = args.admitted.at[2];
  uint birth = args.isSplit != 0u ? args.ownBirths.at[2u * item] : item;
  uint cell = cellOfBirth(args.cells, args.isSplit != 0u ? args.ownBirths.at[2u * item + 1u]
                                                         : birthAmongWanted(birth, admitted, wanted));

  uint random = scramble(birth) - args.cells.seed;
  ParticleRange range = particlesOfCell(args.cells.bins, cell);
  uint parent = range.begin + uint(nextRandom(random) * float(range.end - range.begin));
  DiffuseParticle particle;
  particle.id = args.totals.at[0].born.x - admitted + birth;
  particle.life = 0.1f - 0.9f * log(1.0f - 0.99f * nextRandom(random));
  particle.age = 0.0f;
  particle.crossSection = usualCrossSection * min(float(wanted) / float(admitted), 32.0f);
  particle.position = positionOf(args.parents, parent);
  particle.velocity = velocityOf(args.parents, parent);

  Bounds walls = wallsOf(args.cells.flow.cut.container);
  vec3 toWalls = min(particle.position - walls.low, walls.high - particle.position);
  float room = min(min(toWalls.x, min(toWalls.y, toWalls.z)),
                   nearestCollider(args.cells.flow.cut.container.colliders, particle.position).distance);
  vec3 offset = randomOffset(random);
  particle.position += clamp(0.9f * room, 0.0f, widestOffset) * offset;

  vec3 rates = birthRatesAt(args.cells, cell);
  float choice = nextRandom(random) * (rates.x + rates.y + rates.z);
  particle.kind = choice < rates.x ? foamKind : choice < rates.x + rates.y ? sprayKind : bubbleKind;
  particle.size =
      min(args.sizes[int(particle.kind)] * smallestSize * pow(1.0f - nextRandom(random), -3.0f / 7.0f),
          largestSize);
  if (particle.kind == sprayKind) {
    float scatter = 0.25f * length(particle.velocity);
    vec3 near = withinReachOf(cellCentre(cellAt(args.cells.flow.cut.grid, cell)), particle.position);
    particle.velocity += scatter * (offset + 0.5f * wetnessAt(args.cells.flow, near).outward);
  }
  storeDiffuse(args.diffuse, args.living.at[0] + item, particle);
}
KERNEL(spawnDiffuse, SpawnDiffuseArgs, 300)

END_KERNELS

#endif
