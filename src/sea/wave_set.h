#pragma once

#include <optional>

#include "device/device.h"
#include "sea/sea_state.h"
#include "sea/waves.h"

namespace meniscus {

/// Some bands of a sea's waves, on a device.
class WaveSet {
 public:
  /// `sea` must outlive this. Velocities can be asked for from `floor` up.
  WaveSet(Device& device, const SeaState& sea, Band first, Band last, std::optional<int> floor = {});

  /// Scales a harmonic's amplitude from now on.
  void amplify(std::size_t index, double factor) { components_.at(index).amplitude *= factor; }
  /// For the work that is given to the device until the next call.
  Waves at(double time, double lead = 0) const;

 private:
  void tabulateProfiles(int floor);

  Device* device_;
  const SeaState* sea_;
  std::vector<WaveComponent> components_;
  Buffer<Harmonic> harmonics_;
  Buffer<Soliton> solitons_;
  Buffer<vec2> profiles_;
  Waves view_;
};

}  // namespace meniscus
