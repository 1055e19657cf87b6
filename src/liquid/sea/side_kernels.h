// The sea's sides, as pressure and G2P meet them: walls with a given flow through them.
//
// That flow is the undisturbed sea's, less √(g / h) times the height by which the water beside the wall
// stands above that sea (Flather 1976). This lets out the waves that are too long for the zones, and holds
// the level.
#ifndef MENISCUS_LIQUID_SEA_SIDE_KERNELS_H
#define MENISCUS_LIQUID_SEA_SIDE_KERNELS_H

#include "liquid/boundary/cut_fields.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/sea/side_faces.h"
#include "liquid/step_state.h"
#include "sea/wave_motion.h"

BEGIN_KERNELS

/// A side is as open as the next face inward, so whatever enters a cell can go on.
inline float openAreaOfSide(IN(CutFields) cut, IN(SideFace) face, uint index) {
  return faceValue(cut.grid, cut.openArea, face.axis, index, face.inward * axisStep(face.axis));
}

struct MeasureSidesArgs {
  CutFields cut;
  Waves waves;
  SideFaces columns;  ///< Their box is one cell high.
  Partition owners;
  Floats fraction;
  Floats outflows;  ///< Out: Flather's velocity for each column.
  Floats depths;    ///< Out: those that the sea would have.
  float levels[6];  ///< As this kernel would measure them.
  int top;
  float gravity;
};

inline void measureSides(IN(MeasureSidesArgs) args, uint column) {
  // Nearer to a side, the density falls as inflow moves the particles away, which would draw in still more.
  const int inset = 2;
  SideFace face = sideFaceOf(args.columns, column);
  ivec3 margin = min(ivec3(inset, 0, inset), (args.columns.box.size - 1) / 2);
  CellRegion inner = {args.columns.box.low + margin, args.columns.box.size - 2 * margin};
  ivec3 cell = clampToRegion(inner, face.cell);
  args.outflows.at[column] = 0.0f;
  args.depths.at[column] = 0.0f;
  if (!ownsCell(args.owners, cell)) return;
  float surface =
      args.levels[face.side] + elevationOf(args.waves, cellCentre(cell).x, cellCentre(cell).z, 0.0f);
  float wanted = 0.0f;
  float found = 0.0f;
  for (; cell.y < args.top; ++cell.y) {
    uint index = cellIndex(args.cut.grid, cell);
    float area = isStored(index) ? 0.5f * openAreaAlong(args.cut, index, face.axis)
                 : float(cell.y) < surface &&
                         nearestCollider(args.cut.container.colliders, cellCentre(cell)).distance > 0.0f
                     ? 1.0f
                     : 0.0f;
    wanted += area * clamp(surface - float(cell.y), 0.0f, 1.0f);
    found += area * filledShare(depthAt(args.fraction.at[index]));
  }
  float depth = max(max(wanted, found), 1.0f);
  args.outflows.at[column] = (found - wanted) * sqrt(args.gravity / depth);
  args.depths.at[column] = wanted;
}
KERNEL(measureSides, MeasureSidesArgs, 1000)

struct AdjustDriftsArgs {
  SideFaces columns;
  Floats outflows;
  Floats depths;
  Floats drifts;
  StepLengths step;
  float gravity;
};

/// A river's side takes up its mean Flather velocity, until the level there is right at any discharge. It
/// does so in the time that a long wave takes to cross the domain, at which sloshing is well damped.
inline void adjustDrifts(IN(AdjustDriftsArgs) args, uint side) {
  vec3 sums = vec3(0.0f);
  for (uint column = args.columns.starts[side]; column < args.columns.starts[side + 1u]; ++column)
    sums += args.depths.at[column] * vec3(1.0f, args.outflows.at[column], args.depths.at[column]);
  if (sums.x == 0.0f) return;
  float fastest = sqrt(args.gravity * sums.z / sums.x);
  float change =
      sums.y / sums.x * args.step.at[0].duration * fastest / float(args.columns.box.size[int(side) / 2]);
  args.drifts.at[side] =
      clamp(args.drifts.at[side] + (side % 2u == 0u ? -change : change), -2.0f * fastest, 2.0f * fastest);
}
KERNEL(adjustDrifts, AdjustDriftsArgs, 1000)

struct OpenSidesArgs {
  CutFields cut;
  Waves waves;
  SideFaces faces;
  SideFaces columns;
  Partition owners;
  Floats ofWaves;  ///< From `sampleWavesOnSides`.
  Floats outflows;
  Floats drifts;
  Floats flux;
  Floats velocities;  ///< Out: of each face, along its axis.
};

inline void openSides(IN(OpenSidesArgs) args, uint item) {
  SideFace face = sideFaceOf(args.faces, item);
  args.velocities.at[item] = 0.0f;
  if (!ownsCell(args.owners, face.cell)) return;
  uint index = cellIndex(args.cut.grid, face.cell);
  uint place = faceIndex(args.cut.grid, face.axis, index);
  float velocity = isStored(index) ? args.ofWaves.at[place] : args.waves.current[face.axis];
  if (face.axis != 1)
    velocity += args.drifts.at[face.side] -
                float(face.inward) * args.outflows.at[itemOfSideFace(args.columns, face.side, face.cell)];
  args.velocities.at[item] = velocity;
  if (isStored(index)) args.flux.at[place] = velocity * openAreaOfSide(args.cut, face, index);
}
KERNEL(openSides, OpenSidesArgs, 20)

struct DriveSidesArgs {
  Grid grid;
  SideFaces faces;
  SideFaces widened;
  Floats velocities;
  Uints activeRows;  ///< Marks; the fields must stay zero elsewhere.
  Floats transferred;
  Floats velocity;
  Floats change;
  Floats flux;
  uint hasChange;
};

/// Gives the faces on a side and behind it the velocity for G2P to read, and shuts the side again. An item is
/// one of the `widened` faces.
inline void driveSides(IN(DriveSidesArgs) args, uint item) {
  SideFace face = sideFaceOf(args.widened, item);
  uint index = cellIndex(args.grid, face.cell);
  if (!isStored(index)) return;
  args.flux.at[faceIndex(args.grid, face.axis, index)] = 0.0f;
  ivec3 inward = face.inward * axisStep(face.axis);
  float onSide = args.velocities.at[itemOfSideFace(args.faces, face.side, face.cell)];
  float inside = faceValue(args.grid, args.velocity, face.axis, index, inward);
  for (int behind = 0; behind < 2; ++behind) {
    uint cell = neighbourOf(args.grid, index, -behind * inward);
    if (args.activeRows.at[rowOf(cell)] == 0u) continue;
    uint place = faceIndex(args.grid, face.axis, cell);
    args.velocity.at[place] = onSide + float(behind) * (onSide - inside);
    if (args.hasChange != 0u) args.change.at[place] = args.velocity.at[place] - args.transferred.at[place];
  }
}
KERNEL(driveSides, DriveSidesArgs, 30)

END_KERNELS

#endif
