// What a step keeps about its particles' homes; visibility.h defines those.
#ifndef MENISCUS_LIQUID_THIN_WALLS_PARTICLE_HOMES_H
#define MENISCUS_LIQUID_THIN_WALLS_PARTICLE_HOMES_H

#include "grid/grid.h"

BEGIN_KERNELS

/// Those by cell are kept in active rows.
struct ParticleHomes {
  Uints ofParticle;         ///< Only of those in cells near a thin wall.
  Uints ofCell;             ///< A bit for each home that the cell's particles have.
  Uints hiddenOfParticles;  ///< These two are by cell; see thin_density_kernels.h.
  Uints hiddenOfSites;
};

END_KERNELS

#endif
