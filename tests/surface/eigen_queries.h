#ifndef MENISCUS_TESTS_SURFACE_EIGEN_QUERIES_H
#define MENISCUS_TESTS_SURFACE_EIGEN_QUERIES_H

#include "surface/eigensolve.h"

BEGIN_KERNELS

BUFFER(SymmetricMatrices, SymmetricMatrix)

struct EigensolveEachArgs {
  SymmetricMatrices matrices;
  Vec3s results;  ///< For each matrix: the values, and then the three vectors.
};

inline void eigensolveEach(IN(EigensolveEachArgs) args, uint item) {
  Eigensystem found = eigensolve(args.matrices.at[item]);
  args.results.at[4u * item] = found.values;
  for (int i = 0; i < 3; ++i) args.results.at[4u * item + 1u + uint(i)] = found.vectors[i];
}
KERNEL(eigensolveEach, EigensolveEachArgs, 200)

END_KERNELS

#endif
