// On a GPU, where no pass lies between G2P and the sort, a particle is located before it leaves its thread.
#ifndef MENISCUS_LIQUID_TRANSFER_G2P_FUSED_KERNELS_H
#define MENISCUS_LIQUID_TRANSFER_G2P_FUSED_KERNELS_H

#include "liquid/particles/cell_list_kernels.h"
#include "liquid/transfer/g2p_kernels.h"

BEGIN_KERNELS

struct G2pAndLocateArgs {
  G2pArgs first;
  LocateAndLinkArgs second;
};
FUSED_KERNEL(g2pAndLocate, G2pAndLocateArgs, 200, g2p, locateAndLink)

END_KERNELS

#endif
