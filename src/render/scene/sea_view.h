#pragma once

#include "render/lights/lights.h"
#include "render/scene/far_sea.h"
#include "sea/wave_set.h"

namespace meniscus {

/// What rays read of a sea, beside the field of the simulated part.
class SeaView {
 public:
  /// `sea` must outlive this.
  SeaView(Device& device, const SeaState& sea, const Scene& scene, const Lights& lights);

  void setLights(const Lights& lights, const Scene& scene);

  /// `ripples` are the scene's own. Without a seam there is no far sea.
  void update(double time, const std::vector<RippleGroup>& ripples, const std::optional<Seam>& seam);

  /// With the waves that are too fine for the field.
  const Ripples& ripples() const { return ripples_; }
  const FarSea& farSea() const { return farSea_; }
  float bed() const { return float(sea_->level() - sea_->basin().depth); }

 private:
  void addGroups(Band first, Band last, double time, std::vector<RippleGroup>& groups) const;
  void bake(double time, const Seam& seam);

  Device* device_;
  const SeaState* sea_;
  WaveSet waves_;
  Buffer<RippleGroup> groups_;
  Buffer<float> heights_;
  Ripples ripples_{};
  FarSea farSea_{};
};

}  // namespace meniscus
