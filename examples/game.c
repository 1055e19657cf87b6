/* A game's loop in C99. The game has its own physics for crates, and the liquid floats them. Meanwhile things
 * come and go: crates, a pillar, a tap and a drain. It prints each crate's draught beside Archimedes', and
 * how even the ticks were. It fails if a draught is off by a fifth of a cell.   Usage: game [CELL] */
#include <math.h>
#include <meniscus/meniscus.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { framesPerSecond = 60, frameCount = 20 * framesPerSecond, crateCount = 3 };
static const double frameTime = 1.0 / framesPerSecond;
static const mnVec3 crateSize = {0.3, 0.16, 0.3};

typedef struct Crate {
  double density;
  mnSolidId id; /* All zero while it is not in the world. */
  mnBodyState state;
  double draughts; /* Summed over the last frames. */
} Crate;

static void check(mnStatus status) {
  if (status == mn_ok) return;
  fprintf(stderr, "%s\n", mnGetMessage());
  exit(1);
}

/* ---- The game's own physics ---- */

static mnVec3 plus(mnVec3 a, double factor, mnVec3 b) {
  return (mnVec3){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static mnVec3 cross(mnVec3 a, mnVec3 b) {
  return (mnVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* With a `sense` of -1, the other way. */
static mnVec3 turned(mnQuat turn, double sense, mnVec3 vector) {
  const mnVec3 axis = {sense * turn.x, sense * turn.y, sense * turn.z};
  return plus(vector, 2, cross(axis, plus(cross(axis, vector), turn.w, vector)));
}

static mnQuat spun(mnQuat turn, mnVec3 spin) {
  const mnVec3 axis = {turn.x, turn.y, turn.z};
  const mnVec3 next = plus(axis, frameTime / 2, plus(cross(spin, axis), turn.w, spin));
  const double w = turn.w - frameTime / 2 * (spin.x * axis.x + spin.y * axis.y + spin.z * axis.z);
  const double length = sqrt(next.x * next.x + next.y * next.y + next.z * next.z + w * w);
  return (mnQuat){next.x / length, next.y / length, next.z / length, w / length};
}

/* Semi-implicit Euler, as physics engines have it. Each crate is moored by a soft spring, which holds it
 * sideways. */
static void moveCrate(Crate* crate, mnImpulse impulse, mnVec3 gravity, mnVec3 mooring) {
  const mnVec3 size = crateSize;
  const double mass = crate->density * size.x * size.y * size.z;
  mnBodyState* state = &crate->state;
  const mnVec3 pull = {2 * (mooring.x - state->position.x), 0, 2 * (mooring.z - state->position.z)};
  state->velocity = plus(plus(state->velocity, frameTime, plus(gravity, 1, pull)), 1 / mass, impulse.linear);

  const mnVec3 own = turned(state->rotation, -1, impulse.angular);
  const mnVec3 gain = {own.x / (size.y * size.y + size.z * size.z),
                       own.y / (size.x * size.x + size.z * size.z),
                       own.z / (size.x * size.x + size.y * size.y)};
  state->spin = plus(state->spin, 12 / mass, turned(state->rotation, 1, gain));

  state->position = plus(state->position, frameTime, state->velocity);
  state->rotation = spun(state->rotation, state->spin);
}

/* ---- The level ---- */

typedef struct Level {
  mnWorldId world;
  Crate crates[crateCount];
  mnSolidId pillar;
  mnEmitterId tap;
  mnDrainId drain;
} Level;

static mnVec3 mooringOf(int crate) { return (mnVec3){0.4 + 0.6 * crate, 0.42, 0.35}; }

static void dropCrate(Level* level, int number) {
  Crate* crate = &level->crates[number];
  mnSolidDef def = mnDefaultSolidDef();
  def.type = mn_hostedBody;
  def.density = crate->density;
  def.shape = mnMakeBox(mooringOf(number), crateSize);
  check(mnCreateSolid(level->world, &def, &crate->id));
  crate->state = (mnBodyState){.position = def.shape.position, .rotation = def.shape.rotation};
}

static void runScript(Level* level, int frame) {
  if (frame >= 12 * framesPerSecond) return; /* Then the water is left to settle. */
  const int round = frame / (4 * framesPerSecond);
  const mnShape corner = mnMakeBox((mnVec3){1.95, 0.025, 0.95}, (mnVec3){0.05, 0.05, 0.05});
  mnSolidDef pillar = mnDefaultSolidDef();
  mnEmitterDef tap = mnDefaultEmitterDef();
  switch (frame % (4 * framesPerSecond)) {
    case 0:
    case 20:
    case 40:
      if (round == 0) dropCrate(level, frame / 20);
      break;
    case 60:
      pillar.shape = mnMakeBox((mnVec3){0.5, 0.3, 0.8}, (mnVec3){0.15, 0.6, 0.15});
      check(mnCreateSolid(level->world, &pillar, &level->pillar));
      break;
    case 80:
      tap.position = (mnVec3){1, 0.4, 0.8};
      tap.speed = 0.5;
      check(mnCreateEmitter(level->world, &tap, &level->tap));
      check(mnCreateDrain(level->world, &corner, &level->drain));
      break;
    case 100:
      check(mnSolid_Teleport(level->pillar, (mnVec3){1.5, 0.3, 0.8}, (mnQuat){0, 0.38, 0, 0.92}));
      break;
    case 120:
      check(mnDestroySolid(level->crates[round].id));
      level->crates[round].id = (mnSolidId){0};
      break;
    case 140:
      check(mnDestroyEmitter(level->tap));
      check(mnDestroyDrain(level->drain));
      break;
    case 160:
      check(mnDestroySolid(level->pillar));
      break;
    case 180:
      dropCrate(level, round);
      break;
    default:
      break;
  }
}

static void tick(Level* level, mnVec3 gravity) {
  for (Crate* crate = level->crates; crate < level->crates + crateCount; ++crate) {
    if (crate->id.generation != 0) check(mnSolid_SetHostState(crate->id, &crate->state));
  }
  check(mnWorld_Tick(level->world, frameTime, MN_NO_BUDGET, NULL));
  for (int number = 0; number < crateCount; ++number) {
    Crate* crate = &level->crates[number];
    mnImpulse impulse;
    if (crate->id.generation == 0) continue;
    check(mnSolid_TakeImpulse(crate->id, &impulse));
    moveCrate(crate, impulse, gravity, mooringOf(number));
  }
}

static double meanLevel(mnWorldId world) {
  enum { count = 16 };
  mnVec3 points[count];
  mnSample samples[count];
  for (int i = 0; i < count; ++i) points[i] = (mnVec3){2 * (i + 0.5) / count, 0.1, 0.8};
  check(mnWorld_Sample(world, points, count, samples));
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += samples[i].level;
  return sum / count;
}

static int compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

int main(int argc, char** argv) {
  mnWorldDef def = mnDefaultWorldDef();
  def.size = (mnVec3){2, 1, 1};
  def.cell = argc > 1 ? strtod(argv[1], NULL) : 0.05;
  def.longestStep = frameTime;
  def.sleeps = 0; /* So that the ticks that are timed all do their work. */
  Level level = {.crates = {{.density = 100}, {.density = 400}, {.density = 750}}};
  check(mnCreateWorld(&def, &level.world));
  const mnShape pool = mnMakeBox((mnVec3){1, 0.15, 0.5}, (mnVec3){2, 0.3, 1});
  check(mnWorld_AddLiquid(level.world, &pool, (mnVec3){0}, NULL));

  enum { measuredFrames = 3 * framesPerSecond };
  static double ticks[frameCount];
  for (int frame = 0; frame < frameCount; ++frame) {
    const clock_t start = clock();
    runScript(&level, frame);
    tick(&level, def.gravity);
    ticks[frame] = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (frame < frameCount - measuredFrames) continue;
    const double water = meanLevel(level.world);
    for (Crate* crate = level.crates; crate < level.crates + crateCount; ++crate)
      crate->draughts += water - (crate->state.position.y - crateSize.y / 2);
  }

  printf("density  draught  Archimedes\n");
  int isRight = 1;
  for (const Crate* crate = level.crates; crate < level.crates + crateCount; ++crate) {
    const double draught = crate->draughts / measuredFrames;
    const double expected = crateSize.y * crate->density / def.liquid.density;
    printf("%7.0f  %7.4f  %10.4f\n", crate->density, draught, expected);
    isRight &= fabs(draught - expected) < def.cell / 5;
  }
  mnCounters counters;
  check(mnWorld_GetCounters(level.world, &counters));
  qsort(ticks, frameCount, sizeof ticks[0], compare);
  fprintf(stderr,
          "%.0f particles, %.0f steps in %d ticks; with its edits, a tick takes %.2f ms at the median and "
          "%.2f ms at the 99th percentile\n",
          (double)counters.particles, (double)counters.steps, frameCount, 1000 * ticks[frameCount / 2],
          1000 * ticks[frameCount * 99 / 100]);
  check(mnDestroyWorld(level.world));
  return isRight ? 0 : 1;
}
