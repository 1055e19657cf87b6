// A scene's lights, as kernels take them.
#pragma once

#include "render/caustics/aperture.h"
#include "render/lights/sky.h"
#include "render/materials/scene_materials.h"
#include "render/spectrum/wavelengths.h"

namespace meniscus {

/// What photons and beams start from.
struct LightSource {
  Lamp lamp;
  std::optional<Optics> monochrome;
  float haze = 0;  ///< A laser's, for each cell.
};

class Lights {
 public:
  Lights(Device& device, const Scene& scene, const Wavelengths& wavelengths, const Bounds& stage);

  /// False if no light has keyframes.
  bool moveTo(double time, const Scene& scene, const Wavelengths& wavelengths);

  const Sky& sky() const { return sky_; }
  Lamps lamps() const { return {lamps_, uint(lamps_.size())}; }
  /// Those that give any light.
  const std::vector<LightSource>& sources() const { return sources_; }

 private:
  void place(double time, const Scene& scene, const Wavelengths& wavelengths);
  void addEnvironment(const Light& light);

  Device* device_;
  Bounds stage_;
  std::optional<LightSource> sunOfPanorama_;

  TextureStore panoramas_;
  Sky sky_{};
  std::vector<LightSource> sources_;
  Buffer<Lamp> lamps_;
};

}  // namespace meniscus
