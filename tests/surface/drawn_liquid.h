// Particles placed by a test, and their field brought back to the host. Lengths are in cells.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "liquid/sources/seeding.h"
#include "surface/host_field.h"
#include "surface/reconstruction.h"

namespace meniscus::test {

using Points = std::vector<vec3>;

struct Tank {
  vec3 extent{16};
  std::vector<Shape> solids;
  uint openSides = 0;
};

/// Eight to a cell, as liquid is seeded.
inline Points sitesWhere(const Tank& tank, const std::function<bool(vec3)>& isLiquid) {
  const ivec3 cells = ivec3(ceil(tank.extent));
  Points sites;
  for (uint site = 0; site < 8 * volumeOf(cells); ++site) {
    const vec3 point = siteOf(cellOfBox(cells, site / 8), site % 8);
    if (all(lessThan(point, tank.extent)) && isLiquid(point)) sites.push_back(point);
  }
  return sites;
}

class DrawnLiquid {
 public:
  DrawnLiquid(Device& device, const Tank& tank, uint capacity,
              SurfaceKernel kernel = SurfaceKernel::anisotropic)
      : device_(device),
        solids_(device, tank.solids, 1),
        solver_(device,
                {.domain = {vec3(0), tank.extent},
                 .openSides = tank.openSides,
                 .capacity = capacity,
                 .solids = std::vector<ColliderSettings>(tank.solids.size())},
                solids_),
        reconstruction_(device, solver_, kernel) {}

  DrawnLiquid(Device& device, const Tank& tank, const Points& points,
              SurfaceKernel kernel = SurfaceKernel::anisotropic)
      : DrawnLiquid(device, tank, points.size(), kernel) {
    draw(points);
  }

  /// There may be more points than last time, but not fewer.
  void draw(const Points& points) {
    ParticleStore& particles = solver_.particles();
    particles.append(points.size() - particles.count());
    const Particles moved = particles.moved();
    std::vector<float> streams(std::size_t{3} * moved.stride);
    for (uint i = 0; i < points.size(); ++i) storeVector({streams.data()}, moved.stride, i, points[i]);
    device_.upload(moved.cell, std::vector<uint>(points.size()));
    device_.upload(moved.offset, streams);
    reconstruct();
  }

  /// Seeds a fill as a scene does, with smaller and larger particles beside solids.
  void fill(const Shape& shape) {
    const ShapeSet fills(device_, std::span(&shape, 1), 1);
    Seeding(device_, solver_.container(), fills).place(solver_.particles(), {FillSettings{}});
    reconstruct();
  }

  const std::vector<float>& nodes() const { return onHost_->nodes(); }
  double volume() { return reconstruction_.field().volume(solver_.container()); }
  bool isWet(vec3 point) const { return fieldAt(onHost_->view(), point) < 0; }
  vec3 normalAt(vec3 point) const { return normalize(smoothGradient(onHost_->view(), point)); }

  /// How far the liquid runs from a point, to a thousandth of a cell; 0 if the point is dry.
  float reach(vec3 from, vec3 direction) const {
    float distance = 0;
    if (!isWet(from)) return distance;
    for (const float step : {0.05f, 0.001f}) {
      while (distance < 20 && isWet(from + (distance + step) * direction)) distance += step;
    }
    return distance;
  }

 private:
  void reconstruct() {
    solver_.sortAndP2g();
    reconstruction_.update();
    onHost_.emplace(device_, reconstruction_.field().view());
  }

  Device& device_;
  ShapeSet solids_;
  Solver solver_;
  Reconstruction reconstruction_;
  std::optional<HostField> onHost_;
};

}  // namespace meniscus::test
