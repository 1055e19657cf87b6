#pragma once

#include "sea/seam.h"
#include "sea/wave_set.h"
#include "surface/surface_field.h"

namespace meniscus {

/// Adds to a reconstructed surface what the solver leaves out of a sea; see sea_kernels.h.
class SeaDisplacement {
 public:
  /// `sea` must outlive this.
  SeaDisplacement(Device& device, const SeaState& sea);

  /// For the next `apply`. Without a seam, the sea ends at the domain's sides.
  void setInstant(double time, const std::optional<Seam>& seam) {
    time_ = time;
    seam_ = seam;
  }
  /// How many cells above and below the surface need nodes, since it may move there.
  int margin() const;
  void apply(SurfaceField& field) const;

 private:
  Device* device_;
  const SeaState* sea_;
  WaveSet longWaves_;
  WaveSet shortWaves_;
  double time_ = 0;
  std::optional<Seam> seam_;
};

}  // namespace meniscus
