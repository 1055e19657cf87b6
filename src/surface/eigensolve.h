// Eigenvalues and eigenvectors of a symmetric 3×3 matrix, by cyclic Jacobi rotations.
//
// The work is bounded, and the vectors are a product of rotations, so they are orthonormal even where
// eigenvalues repeat or vanish.
#ifndef MENISCUS_SURFACE_EIGENSOLVE_H
#define MENISCUS_SURFACE_EIGENSOLVE_H

#include "kernel/dialect.h"

BEGIN_KERNELS

struct SymmetricMatrix {
  vec3 diagonal;
  vec3 across;  ///< yz, zx and xy: entry i lies in neither row i nor column i.
};

struct Eigensystem {
  vec3 values;   ///< In no order.
  mat3 vectors;  ///< Columns.
};

inline Eigensystem eigensolve(IN(SymmetricMatrix) matrix) {
  const int mostSweeps = 5;
  vec3 across = matrix.across;
  Eigensystem system = {matrix.diagonal, mat3(1.0f)};
  float negligible = 1e-6f * dot(abs(matrix.diagonal) + abs(across), vec3(1.0f));
  for (int sweep = 0; sweep < mostSweeps; ++sweep) {
    UNROLL for (int axis = 0; axis < 3; ++axis) {
      if (abs(across[axis]) <= negligible) continue;
      int p = (axis + 1) % 3;
      int q = (axis + 2) % 3;
      // The smaller of the two angles that clear the entry.
      float ratio = 0.5f * (system.values[q] - system.values[p]) / across[axis];
      float tangent = (ratio < 0.0f ? -1.0f : 1.0f) / (abs(ratio) + sqrt(ratio * ratio + 1.0f));
      float cosine = inversesqrt(tangent * tangent + 1.0f);
      float sine = tangent * cosine;

      system.values[p] -= tangent * across[axis];
      system.values[q] += tangent * across[axis];
      across[axis] = 0.0f;
      float withP = across[q];
      across[q] = cosine * withP - sine * across[p];
      across[p] = sine * withP + cosine * across[p];
      vec3 vectorP = system.vectors[p];
      system.vectors[p] = cosine * vectorP - sine * system.vectors[q];
      system.vectors[q] = sine * vectorP + cosine * system.vectors[q];
    }
  }
  return system;
}

/// The matrix that has this eigensystem.
inline SymmetricMatrix matrixOf(IN(mat3) vectors, vec3 values) {
  SymmetricMatrix matrix = {vec3(0.0f), vec3(0.0f)};
  UNROLL for (int i = 0; i < 3; ++i) {
    vec3 v = vectors[i];
    matrix.diagonal += values[i] * v * v;
    matrix.across += values[i] * vec3(v.y * v.z, v.z * v.x, v.x * v.y);
  }
  return matrix;
}

END_KERNELS

#endif
