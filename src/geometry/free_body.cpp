#include "geometry/free_body.h"

#include <algorithm>
#include <cmath>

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

SpatialMatrix FreeBody::wholeInertia() const {
  const SpatialMatrix& layer = subgrid.layerInertia;
  return {inertia.linear + layer.linear, inertia.coupling + layer.coupling, inertia.angular + layer.angular};
}

SpatialMatrix FreeBody::mobility() const {
  const SpatialMatrix unheld = inverseOf(wholeInertia());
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

/// Liquid that is squeezed in a gap may press on more of the true surface than of the grid's. An explicit
/// correction would then overshoot, by more at each step. So, like a slope limiter, this keeps the wrench
/// near the span between the last step's and the implicit one. What it holds back arrives over the next
/// steps.
void FreeBody::correct(const SpatialVector& ofGrid, const SpatialVector& ofSurface,
                       const SpatialMatrix& layerInertia, double gravity) {
  constexpr double leeway = 0.25;  // Of the span, and of the body's weight.
  const bool wasDry = !isWet();
  subgrid.layerInertia = layerInertia;
  SpatialVector wrench = ofSurface;
  if (!wasDry) {
    const SpatialMatrix metric = mobility();
    const SpatialVector span = ofGrid + subgrid.correction - subgrid.wrench;
    const double squaredSpan = std::max(power(span, metric * span), 1e-30);
    const double along = power(ofSurface - subgrid.wrench, metric * span) / squaredSpan;
    const SpatialVector nearest = subgrid.wrench + std::clamp(along, 0.0, 1.0) * span;
    const SpatialVector beyond = ofSurface - nearest;
    const dmat3 mass = inertia.linear + layerInertia.linear;
    const double most =
        leeway * (std::sqrt(squaredSpan) + gravity * std::sqrt(mass[0][0] + mass[1][1] + mass[2][2]));
    const double excess = std::sqrt(std::max(power(beyond, metric * beyond), 0.0));
    if (excess > most) wrench = nearest + most / excess * beyond;
  }
  subgrid.correction = wrench - ofGrid;
  subgrid.wrench = wrench;
}

SpatialVector FreeBody::twistAfter(double duration, const SpatialVector& pressure) const {
  return twist + duration * (mobility() * (load + subgrid.correction + pressure));
}

}  // namespace meniscus
