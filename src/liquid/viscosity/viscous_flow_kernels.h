// The stiffness of the viscous system, and the flow on its way in and out.
//
// Pressure reaches only faces beside a liquid cell. The rest keep their own velocity and take pressure's
// change from their neighbours: copying the neighbours' velocity instead would brake any rotation.
#if defined(MENISCUS_LIQUID_VISCOSITY_VISCOUS_FLOW_KERNELS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MENISCUS_LIQUID_VISCOSITY_VISCOUS_FLOW_KERNELS_H
#undef MENISCUS_LIQUID_VISCOSITY_VISCOUS_FLOW_KERNELS_H
#else
#define MENISCUS_LIQUID_VISCOSITY_VISCOUS_FLOW_KERNELS_H
#endif

#include "grid/stencil.h"
#include "liquid/level_set/free_surface.h"
#include "liquid/step_state.h"
#include "liquid/transfer/known_faces.h"
#include "liquid/viscosity/viscous_system.h"

BEGIN_LANE_KERNELS

/// The liquid in a cell-sized box. Mass and stiffness both keep a little of the smooth fraction, so that
/// a thread too thin to have a surface is as viscous as any other.
inline FloatN viscousWeight(FloatN fraction, FloatN depth) {
  const float thinShare = 0.05f;
  return max(filledShare(depth), thinShare * fraction);
}

struct WeighStiffnessArgs {
  ViscousSystem system;
  Floats fraction;
  Floats grip;
  Floats viscosity;  ///< On cells.
  StepLengths step;
};

inline void weighStiffness(IN(WeighStiffnessArgs) args, uint item) {
  IN(Grid) grid = args.system.grid;
  uint cell = cellOfItem(args.system.rows, item);
  FloatN fraction = load(args.fraction, cell);
  FloatN depth = depthAt(fraction);
  float duration = args.step.at[0].kickDuration;
  FloatN viscosity = load(args.viscosity, cell);
  FloatN stretching = duration * viscosity * viscousWeight(fraction, depth);
  FloatN leastGrip = 1.0f;
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(grid, axis, cell);
    FloatN grip = min(abs(load(args.grip, face)), abs(loadSide(grid, args.grip, axis, cell, 1)));
    store(args.system.stiffness, face, 2.0f * grip * stretching);
    leastGrip = min(leastGrip, grip);

    int next = (axis + 1) % 3;
    int last = (axis + 2) % 3;
    uint nextFace = faceIndex(grid, next, cell);
    uint lastFace = faceIndex(grid, last, cell);
    grip = min(min(load(args.grip, nextFace), loadFace(grid, args.grip, next, cell, -axisStep(last))),
               min(load(args.grip, lastFace), loadFace(grid, args.grip, last, cell, -axisStep(next))));
    FloatN fractions = fraction;
    FloatN depths = depth;
    FloatN fluidities = 1.0f / max(viscosity, FloatN(1e-20f));  // Layers in shear act in series.
    UNROLL for (int corner = 1; corner < 4; ++corner) {
      ivec3 offset = -(corner & 1) * axisStep(next) - (corner >> 1) * axisStep(last);
      FloatN other = loadCell(grid, args.fraction, cell, offset);
      fluidities += 1.0f / max(loadCell(grid, args.viscosity, cell, offset), FloatN(1e-20f));
      fractions += other;
      depths += depthAt(other);
    }
    store(args.system.stiffness, faceIndex(grid, 3 + axis, cell),
          4.0f * duration / fluidities * max(grip, FloatN(0.0f)) *
              viscousWeight(0.25f * fractions, 0.25f * depths));
  }
  // Where there is more air than liquid, that can be squeezed out.
  store(args.system.bulk, cell, where(fraction > 0.3f, bulkRatio * leastGrip * stretching, FloatN(0.0f)));
}
WIDE_LANE_KERNEL(weighStiffness, WeighStiffnessArgs, 50)

struct IsolateKickArgs {
  Grid grid;
  Uints rows;
  Floats before;
  Floats projected;
  Floats kick;
};

inline void isolateKick(IN(IsolateKickArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    FloatN projected = load(args.projected, face);
    store(args.kick, face, knownWhere(projected != 0.0f, projected - load(args.before, face)));
  }
}
WIDE_LANE_KERNEL(isolateKick, IsolateKickArgs, 3)

struct SpreadKickArgs {
  Grid grid;
  Uints rows;
  Floats fraction;
  Floats before;
  Floats after;
  float leastFullness;  ///< A neighbour counts if its fraction is more than this times the face's own.
};

/// The sum over the face's two cells.
inline FloatN fractionsOfFace(IN(SpreadKickArgs) args, int axis, uint cell, ivec3 offset) {
  return loadCell(args.grid, args.fraction, cell, offset) +
         loadCell(args.grid, args.fraction, cell, offset - axisStep(axis));
}

inline void spreadKick(IN(SpreadKickArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    FloatN own = load(args.before, face);
    FloatN sum = 0.0f;
    FloatN donors = 0.0f;
    if (!inAllLanes(own != 0.0f)) {
      FloatN least = args.leastFullness * fractionsOfFace(args, axis, cell, ivec3(0));
      UNROLL for (int link = 0; link < 6; ++link) {
        ivec3 other = acrossFace(link / 2, link % 2);
        FloatN kick = loadFace(args.grid, args.before, axis, cell, other);
        MaskN isDonor = kick != 0.0f && fractionsOfFace(args, axis, cell, other) > least;
        sum += where(isDonor, kick, FloatN(0.0f));
        donors += where(isDonor, FloatN(1.0f), FloatN(0.0f));
      }
    }
    store(args.after, face, knownOr(own, knownWhere(donors > 0.0f, sum / max(donors, FloatN(1.0f)))));
  }
}
WIDE_LANE_KERNEL(spreadKick, SpreadKickArgs, 25)

struct AddKickArgs {
  Grid grid;
  Uints rows;
  Floats before;
  Floats kick;
  Floats after;
  StepLengths step;
  uint fallsIfUnknown;  ///< A face with no kick then takes gravity's.
};

inline void addKick(IN(AddKickArgs) args, uint item) {
  uint cell = cellOfItem(args.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.grid, axis, cell);
    store(args.after, face,
          load(args.before, face) +
              knownOr(load(args.kick, face),
                      FloatN(args.fallsIfUnknown != 0u ? args.step.at[0].gravityKick[axis] : 0.0f)));
  }
}
WIDE_LANE_KERNEL(addKick, AddKickArgs, 3)

struct KeepThinFlowArgs {
  ViscousSystem system;
  Floats flow;
  Floats kick;
  Floats transferred;
  Floats velocity;
  Floats change;  ///< Written if hasChange.
  uint hasChange;
};

inline void keepThinFlow(IN(KeepThinFlowArgs) args, uint item) {
  uint cell = cellOfItem(args.system.rows, item);
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    uint face = faceIndex(args.system.grid, axis, cell);
    MaskN isFree = load(args.system.inertia, face) > 0.0f;
    FloatN velocity = load(args.flow, face) + load(args.kick, face);
    store(args.velocity, face, knownOr(load(args.velocity, face), knownWhere(isFree, velocity)));
    if (args.hasChange == 0u) continue;
    store(args.change, face,
          knownOr(load(args.change, face), knownWhere(isFree, velocity - load(args.transferred, face))));
  }
}
WIDE_LANE_KERNEL(keepThinFlow, KeepThinFlowArgs, 8)

END_LANE_KERNELS

#endif
