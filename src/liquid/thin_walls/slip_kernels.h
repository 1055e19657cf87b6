// Lets liquid slide along a slanted thin wall, whose staircase of closed faces would otherwise drag it.
//
// With d the distance to the wall, n its normal and u the liquid's velocity relative to it, the flow along
// the wall is the curl of A = d u × n. So the flux that a closed face should pass is the circulation of A
// around it. Neighbouring faces share each edge's value, which makes these fluxes sum to zero. They are
// explicit: u is that of the step's start.
#ifndef MENISCUS_LIQUID_THIN_WALLS_SLIP_KERNELS_H
#define MENISCUS_LIQUID_THIN_WALLS_SLIP_KERNELS_H

#include "linear/equation.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/thin_walls/visibility.h"

BEGIN_KERNELS

struct AddSlipFluxArgs {
  CutFields cut;
  Equation equation;
  SolidMotions motions;  ///< Of the same time as `velocity`.
  Floats velocity;
  Floats fraction;
  float scale;
};

/// A at `point`, as one cell has it.
inline vec3 slipPotential(IN(AddSlipFluxArgs) args, ivec3 cell, vec3 point) {
  IN(CutFields) cut = args.cut;
  uint index = cellIndex(cut.grid, cell);
  uint wall = cut.nearestSolid.at[index];
  vec3 ofWall = velocityAt(args.motions.at[wall], cellCentre(cell));
  vec3 relative = vec3(0.0f);
  for (int axis = 0; axis < 3; ++axis) {
    vec2 sum = vec2(0.0f);
    for (int side = 0; side < 2; ++side) {
      uint face = faceIndex(cut.grid, axis, neighbourOf(cut.grid, index, side * axisStep(axis)));
      sum += cut.openArea.at[face] * vec2(args.velocity.at[face] - ofWall[axis], 1.0f);
    }
    relative[axis] = sum.x / max(sum.y, 1e-6f);
  }
  vec3 normal = vectorOfCell(cut.grid, cut.thin.normal, index);
  float gap = cut.thin.distance.at[index] + dot(normal, point - anchorOf(cut, cell));
  return colliderSurface(cut.container.colliders, wall).slip * clamp(gap, -1.0f, 1.0f) *
         cross(relative, normal);
}

/// On the edge between a cell's cut face toward `outward` and its face toward `aside`: the mean over the
/// liquid cells around that edge that are on this side. It is zero at a wall's rim, and fades as another
/// boundary covers the faces around the edge.
inline vec3 slipPotentialOnEdge(IN(AddSlipFluxArgs) args, ivec3 cell, ivec3 outward, ivec3 aside) {
  vec3 edge = cellCentre(cell) + 0.5f * vec3(outward + aside);
  vec4 sum = vec4(0.0f);
  float open = 1.0f;
  for (int turn = 0; turn < 3; ++turn) {
    uint index = cellIndex(args.cut.grid, cell);
    if (args.equation.matrix.diagonal.at[index] != 0.0f && isLiquidAt(args.fraction.at[index]))
      sum += vec4(slipPotential(args, cell, edge), 1.0f);
    ivec3 onward = turn == 0 ? aside : turn == 1 ? outward : -aside;
    int axis = onward.x != 0 ? 0 : onward.y != 0 ? 1 : 2;
    uint above = cellIndex(args.cut.grid, max(cell, cell + onward));
    if (isLinkCut(args.cut, axis, above)) return open * vec3(sum) / max(sum.w, 1.0f);
    open = min(open, args.cut.openArea.at[faceIndex(args.cut.grid, axis, above)]);
    if (open == 0.0f) break;
    cell += onward;
  }
  return vec3(0.0f);
}

inline void addSlipFlux(IN(AddSlipFluxArgs) args, uint item) {
  uint index = cellOfItem(args.equation.matrix.rows, item);
  if (!isNearThinWall(args.cut, index) || args.equation.matrix.diagonal.at[index] == 0.0f) return;
  ivec3 cell = cellAt(args.cut.grid, index);
  float outflow = 0.0f;
  for (int face = 0; face < 6; ++face) {
    int axis = face >> 1;
    if (!isLinkCut(args.cut, axis, neighbourOf(args.cut.grid, index, (face & 1) * axisStep(axis)))) continue;
    ivec3 outward = acrossFace(axis, face & 1);
    for (int edge = 0; edge < 4; ++edge) {
      ivec3 aside = acrossFace((axis + 1 + (edge >> 1)) % 3, edge & 1);
      outflow += dot(slipPotentialOnEdge(args, cell, outward, aside), cross(vec3(outward), vec3(aside)));
    }
  }
  args.equation.rightSide.at[index] += args.scale * outflow;
}
KERNEL(addSlipFlux, AddSlipFluxArgs, 50)

END_KERNELS

#endif
