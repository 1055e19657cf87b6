#include "geometry/free_body.h"

namespace meniscus {
namespace {

using glm::dmat3;

/// By the Schur complement of the linear block.
SpatialMatrix inverseOf(const SpatialMatrix& matrix) {
  const dmat3 linear = inverse(matrix.linear);
  const dmat3 lever = linear * matrix.coupling;
  const dmat3 angular = inverse(matrix.angular - transpose(matrix.coupling) * lever);
  return {linear + lever * angular * transpose(lever), -lever * angular, angular};
}

}  // namespace

SpatialMatrix FreeBody::mobility() const {
  const SpatialMatrix& layer = subgrid.layerInertia;
  const SpatialMatrix unheld = inverseOf(
      {inertia.linear + layer.linear, inertia.coupling + layer.coupling, inertia.angular + layer.angular});
  SpatialMatrix result = unheld;
  for (const SpatialVector& wrench : held) {
    const SpatialVector yield = result * wrench;
    const double give = power(wrench, yield);
    if (give < 1e-9 * power(wrench, unheld * wrench)) continue;  // The others hold this direction already.
    result.linear -= outerProduct(yield.linear, yield.linear) / give;
    result.coupling -= outerProduct(yield.linear, yield.angular) / give;
    result.angular -= outerProduct(yield.angular, yield.angular) / give;
  }
  return result;
}

SpatialVector FreeBody::twistAfter(double duration, const SpatialVector& pressure) const {
  return twist + duration * (mobility() * (load + subgrid.correction + pressure));
}

}  // namespace meniscus
