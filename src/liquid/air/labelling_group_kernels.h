// A GPU's schedule of labelling where few cells are sheltered, as in most steps: one workgroup makes all the
// passes. They are on integers, so the result is that of the separate dispatches, to the bit.
#ifndef MENISCUS_LIQUID_AIR_LABELLING_GROUP_KERNELS_H
#define MENISCUS_LIQUID_AIR_LABELLING_GROUP_KERNELS_H

#include "kernel/group.h"
#include "liquid/air/pocket_kernels.h"
#include "liquid/air/release_kernels.h"

BEGIN_KERNELS

struct LabellingPasses {
  PlantRootsArgs plant;
  UniteNeighboursArgs unite;
  FlagRootsArgs flag;
  CountComponentsArgs count;
  KeyCellsArgs key;
  Uints onesBefore;  ///< These two are scratch for the sort in one workgroup.
  Uints nextOrder;
};
CHAIN_KERNEL(labelInGroup, LabellingPasses, 50000)

struct PocketLabellingPasses {
  LabellingPasses labelling;
  JoinAroundEdgesArgs join;
  TakeBackUnventedArgs takeBack;
  ClearSurvivorsArgs clear;
  CountSurvivorsArgs survivors;
};
CHAIN_KERNEL(labelPocketsInGroup, PocketLabellingPasses, 50000)

END_KERNELS

#ifdef WIDE_GROUP
#include "liquid/air/labelling_chains.comp"
#endif

#endif
