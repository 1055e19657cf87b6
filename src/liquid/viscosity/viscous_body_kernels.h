// Free bodies in the viscous system (Takahashi and Lin 2019): six more unknowns each, the change of its
// twist.
//
// Faces that a body holds move with it, and it takes their viscous force and its drag on the faces beside it.
// Its rows have its own inertia, so momentum is conserved, and the solve is stable however thick the liquid
// is.
#ifndef MENISCUS_LIQUID_VISCOSITY_VISCOUS_BODY_KERNELS_H
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_BODY_KERNELS_H

#include "liquid/boundary/wrench_kernels.h"
#include "liquid/viscosity/viscous_solve_kernels.h"

BEGIN_KERNELS

/// A solid holds faces, or drags them, only within this of their cells' centres.
const float tieReach = 2.5f;

/// PCG's vectors. A twist is held as a Wrench: the velocity, and then the spin.
struct ViscousBody {
  Mobility inertia;
  Mobility preconditioner;  ///< Zero unless the solid is free.
  Wrench change;
  Wrench residual;
  Wrench direction;
  Wrench applied;
};
BUFFER(ViscousBodies, ViscousBody)

struct TiedFaces {
  CutFields cut;
  ViscousSystem system;
  Floats ties;
  ViscousBodies bodies;
};

inline float directionOnFace(IN(TiedFaces) faces, uint solid, vec3 arm, int axis) {
  Wrench twist = faces.bodies.at[solid].direction;
  return (twist.force + cross(twist.torque, arm))[axis];
}

struct MoveTiedFacesArgs {
  TiedFaces faces;
};

/// Gives held faces the bodies' direction, and leaves its drag on free faces in the scratch fields.
inline void moveTiedFaces(IN(MoveTiedFacesArgs) args, uint item) {
  IN(TiedFaces) faces = args.faces;
  IN(Grid) grid = faces.cut.grid;
  uint index = cellOfItem(faces.system.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(grid, axis, index);
    float tied = faces.ties.at[face];
    if (tied != 0.0f) {
      uint solid = faces.cut.nearestSolid.at[index];
      vec3 arm =
          faceCentre(cellAt(grid, index), axis) - faces.cut.container.colliders.motions.at[solid].centre;
      tied *= directionOnFace(faces, solid, arm, axis);
      if (faces.system.inertia.at[face] == 0.0f) faces.system.direction.at[face] = tied;
    }
    faces.system.equations[axis].scratch.at[index] = tied;
  }
}
KERNEL(moveTiedFaces, MoveTiedFacesArgs, 5)

struct TallyViscousForceArgs {
  TiedFaces faces;
  WrenchParts parts;
  Floats velocity;   ///< Whose stress the system holds.
  Wrenches tallies;  ///< Impulses.
  uint isDirection;  ///< The solids then move with their directions, and else with their motions.
};

inline void tallyViscousForce(IN(TallyViscousForceArgs) args, uint tally) {
  IN(TiedFaces) faces = args.faces;
  WrenchPart part = args.parts.at[tally];
  uint solid = part.solid;
  SolidMotion motion = faces.cut.container.colliders.motions.at[solid];
  Wrench sum = {vec3(0.0f), vec3(0.0f)};
  for (int number = 0; number < cellsOfPart(part); ++number) {
    uint index = cellOfPart(part, number);
    ivec3 cell = cellAt(faces.cut.grid, index);
    for (int axis = 0; axis < 3; ++axis) {
      uint face = faceIndex(faces.cut.grid, axis, index);
      float tie = faces.ties.at[face];
      if (tie == 0.0f || faces.cut.nearestSolid.at[index] != solid) continue;
      vec3 arm = faceCentre(cell, axis) - motion.centre;
      float own = args.isDirection != 0u
                      ? directionOnFace(faces, solid, arm, axis)
                      : colliderVelocity(faces.cut.container.colliders, solid, faceCentre(cell, axis))[axis];
      float pull = faces.system.inertia.at[face] == 0.0f ? viscousForce(faces.system, axis, index)
                                                         : args.velocity.at[face] - own;
      addForce(sum, arm, tie * pull * vec3(axisStep(axis)));
    }
  }
  args.tallies.at[tally] = sum;
}
KERNEL(tallyViscousForce, TallyViscousForceArgs, 500)

inline float powerOf(IN(Wrench) wrench, IN(Wrench) twist) {
  return dot(wrench.force, twist.force) + dot(wrench.torque, twist.torque);
}

inline Wrench addScaled(IN(Wrench) base, float factor, IN(Wrench) other) {
  Wrench sum = {base.force + factor * other.force, base.torque + factor * other.torque};
  return sum;
}

// The passes of PcgSystem.
const uint startPass = 0u;
const uint guessPass = 1u;
const uint preconditionPass = 2u;
const uint directionPass = 3u;
const uint matrixPass = 4u;
const uint advancePass = 5u;

struct RunBodyPassArgs {
  ViscousBodies bodies;
  Wrenches impulses;
  Floats products;    ///< The bodies' terms are added to the first.
  LineSearch search;  ///< For the direction, β is its α.
  uint count;
  uint pass;
};

inline void runBodyPass(IN(RunBodyPassArgs) args, uint item) {
  float product = 0.0f;
  Wrench zero = {vec3(0.0f), vec3(0.0f)};
  for (uint solid = 0u; solid < args.count; ++solid) {
    ViscousBody body = args.bodies.at[solid];
    if (args.pass == startPass) body.residual = addScaled(body.residual, 1.0f, args.impulses.at[solid]);
    if (args.pass == guessPass) {
      body.direction = body.change;
      body.change = zero;
      product += powerOf(body.residual, body.direction);
    } else if (args.pass == directionPass) {
      body.direction = addScaled(timesMatrix(body.preconditioner, body.residual), valueOf(args.search.alpha),
                                 body.direction);
    } else if (args.pass == matrixPass) {
      body.applied = addScaled(timesMatrix(body.inertia, body.direction), -1.0f, args.impulses.at[solid]);
      product += powerOf(body.applied, body.direction);
    } else {
      if (args.pass == advancePass) {
        float alpha = takeAlpha(args.search, item + 1u);
        body.change = addScaled(body.change, alpha, body.direction);
        body.residual = addScaled(body.residual, -alpha, body.applied);
      }
      product += powerOf(body.residual, timesMatrix(body.preconditioner, body.residual));
    }
    args.bodies.at[solid] = body;
  }
  if (args.pass != directionPass) args.products.at[0] += product;
}
KERNEL(runBodyPass, RunBodyPassArgs, 1000)

END_KERNELS

#endif
