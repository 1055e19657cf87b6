// A GPU's schedule of labelling where few cells are sheltered, as in most steps: one workgroup makes all the
// passes, and those that then go over the components. The result is that of the separate dispatches, to the
// bit.
#ifndef MENISCUS_LIQUID_AIR_LABELLING_GROUP_KERNELS_H
#define MENISCUS_LIQUID_AIR_LABELLING_GROUP_KERNELS_H

#include "grid/row_group_kernels.h"
#include "liquid/air/pocket_kernels.h"
#include "liquid/air/release_kernels.h"
#include "liquid/air/room_kernels.h"

BEGIN_KERNELS

struct LabellingPasses {
  CommitRowsArgs commit;
  PlantRootsArgs plant;
  UniteNeighboursArgs unite;
  FlagRootsArgs flag;
  CountComponentsArgs count;
  KeyCellsArgs key;
  Uints onesBefore;  ///< These two are scratch for the sort in one workgroup.
  Uints nextOrder;
  uint commits;  ///< Unless the rows have been listed already.
  uint unused;
};

struct RoomPasses {
  LabellingPasses labelling;
  TallyRoomsArgs tally;
  JudgeRoomsArgs judge;
};
CHAIN_KERNEL(findRoomsInGroup, RoomPasses, 100000)

/// Each after the sums of its field.
struct BalancingPasses {
  LimitMeansArgs limits[2];
  Uints numberCount;
};
CHAIN_KERNEL(balanceRoomsInGroup, BalancingPasses, 50000)

struct PocketPasses {
  LabellingPasses labelling;
  JoinAroundEdgesArgs join;
  TakeBackUnventedArgs takeBack;
  ClearSurvivorsArgs clear;
  CountSurvivorsArgs survivors;
  TallyPocketsArgs tally;
  SettlePocketsArgs settle;
};
CHAIN_KERNEL(findPocketsInGroup, PocketPasses, 100000)

END_KERNELS

#ifdef WIDE_GROUP
#include "liquid/air/labelling_chains.comp"
#endif

#endif
