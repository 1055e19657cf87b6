// Which wavelengths rays carry, and the scene's media at those.
#pragma once

#include <array>

#include "device/device.h"
#include "meniscus/scene.h"
#include "render/materials/optics.h"

namespace meniscus {

/// The visible spectrum is cut into 64 bins that matter equally to the eye. A set takes every eighth bin, so
/// the sets together integrate the spectrum, and any one of them shows a colour of the scene file unchanged.
class Wavelengths {
 public:
  static constexpr uint setCount = 8;

  Wavelengths(Device& device, const Scene& scene);

  /// Any number, modulo `setCount`. Sets that follow each other lie far apart, and the first is in the
  /// middle.
  Optics set(uint number) const { return at(number % setCount); }
  /// Eight times one wavelength, for the scene's light of this index, which must have one.
  Optics ofLight(std::size_t light) const { return at(setOfLight_.at(light)); }

 private:
  Optics at(std::size_t set) const { return {palettes_.from(set), media_.from(set * mediaInSet_)}; }

  std::size_t mediaInSet_;
  std::vector<std::size_t> setOfLight_;
  Buffer<Palette> palettes_;
  Buffer<Medium> media_;
};

}  // namespace meniscus
