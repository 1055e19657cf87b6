#include "rigid/mass_properties.h"

#include <numbers>

#include "core/vectors.h"
#include "geometry/mesh/shape_mesh.h"
#include "geometry/mesh/winding_number.h"

namespace meniscus {
namespace {

using glm::dmat3;
using glm::dvec3;

/// The integrals of 1, x and x xᵀ over a volume.
struct Moments {
  void addPoint(double weight, dvec3 point) {
    volume += weight;
    first += weight * point;
    second += weight * outerProduct(point, point);
  }

  /// Between a triangle and the origin.
  void addTetrahedron(const Triangle& triangle) {
    const dvec3 a = triangle.a;
    const dvec3 b = triangle.b;
    const dvec3 c = triangle.c;
    const dvec3 sum = a + b + c;
    const double weight = determinant(dmat3(a, b, c)) / 6;
    volume += weight;
    first += weight / 4 * sum;
    second +=
        weight / 20 * (outerProduct(a, a) + outerProduct(b, b) + outerProduct(c, c) + outerProduct(sum, sum));
  }

  double volume = 0;
  dvec3 first{0};
  dmat3 second{0};
};

Moments centred(double volume, dvec3 second) {
  return {volume, dvec3(0), dmat3(second.x, 0, 0, 0, second.y, 0, 0, 0, second.z)};
}

/// A cylinder, with two half balls of `capRadius` on its ends.
Moments roundMoments(double radius, double height, double capRadius) {
  const double shaft = std::numbers::pi * radius * radius * height;
  const double caps = 4 * std::numbers::pi / 3 * capRadius * capRadius * capRadius;
  const double across = shaft * radius * radius / 4 + caps * capRadius * capRadius / 5;
  const double along = shaft * height * height / 12 +
                       caps * (capRadius * capRadius / 5 + 3 * capRadius * height / 8 + height * height / 4);
  return centred(shaft + caps, {across, along, across});
}

Moments sampledMoments(const std::vector<Triangle>& triangles) {
  constexpr int samples = 100'000;
  const dvec3 stride(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);  // Roberts's R3 sequence.
  const Bvh tree(triangles);
  const WindingNumber winding(tree);
  const dvec3 low = tree.nodes[0].bounds.low;
  const dvec3 size = dvec3(tree.nodes[0].bounds.high) - low;

  Moments moments;
  for (int sample = 0; sample < samples; ++sample) {
    const dvec3 point = low + size * fract(0.5 + double(sample) * stride);
    if (winding.encloses(point)) moments.addPoint(size.x * size.y * size.z / samples, point);
  }
  return moments;
}

Moments meshMoments(const RepairedMesh& mesh) {
  const std::vector<Triangle> solid = mesh.trianglesWhere([](const Face&) { return true; });
  Moments moments;
  if (mesh.watertight && !mesh.severalPatches) {
    for (const Triangle& t : solid) moments.addTetrahedron(t);
  } else if (!solid.empty()) {
    moments = sampledMoments(solid);
  }

  return moments;
}

Moments primitiveMoments(const Shape& shape, double cell) {
  const dvec3 size = toVector(shape.size) / cell;
  const double radius = shape.radius / cell;
  switch (shape.kind) {
    case ShapeKind::box:
      return centred(size.x * size.y * size.z, size.x * size.y * size.z / 12 * size * size);
    case ShapeKind::sphere:
      return roundMoments(radius, 0, radius);
    case ShapeKind::cylinder:
      return roundMoments(radius, shape.height / cell, 0);
    case ShapeKind::capsule:
      return roundMoments(radius, shape.height / cell, radius);
    default:
      return {};
  }
}

}  // namespace

MassProperties massPropertiesOf(const Shape& shape, double cell, double density) {
  const RepairedMesh mesh = isMeshed(shape) ? meshOf(shape, cell, ShapeRole::freeBody) : RepairedMesh();
  const Moments moments = isMeshed(shape) ? meshMoments(mesh) : primitiveMoments(shape, cell);
  if (!(moments.volume > 0)) throw InputError("a free body must have a finite volume");
  const dvec3 centre = moments.first / moments.volume;
  const dmat3 spread = moments.second - moments.volume * outerProduct(centre, centre);
  const dmat3 inertia = dmat3(spread[0][0] + spread[1][1] + spread[2][2]) - spread;
  return {density * moments.volume, mesh.anchor + centre, density * inertia};
}

MassProperties massPropertiesOf(const Solid& solid, const MassProperties& even, double cell,
                                double liquidDensity) {
  const double unitMass = liquidDensity * cell * cell * cell;
  const double density =
      solid.mass ? *solid.mass / unitMass / even.mass : solid.density.value() / liquidDensity;
  MassProperties body{density * even.mass, even.centre, density * even.inertia};
  if (solid.centerOfMass) body.centre = toVector(*solid.centerOfMass) / cell;
  if (solid.inertia)
    body.inertia = dmat3(solid.inertia->x, 0, 0, 0, solid.inertia->y, 0, 0, 0, solid.inertia->z) /
                   (unitMass * cell * cell);
  return body;
}

}  // namespace meniscus
