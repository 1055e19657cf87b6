// Where the simulated liquid meets the undisturbed sea. docs/sea.md has the method.
#pragma once

#include "liquid/sea/sea_layout.h"
#include "liquid/sea/side_faces.h"
#include "liquid/solver.h"
#include "sea/wave_set.h"

namespace meniscus {

class SeaBoundary {
 public:
  struct Admitted {
    uint particles = 0;
    std::uint64_t volume = 0;  ///< In the ledger's units.
  };

  /// `sea` and `solver` must outlive this.
  SeaBoundary(Device& device, const SeaState& sea, const SeaLayout& layout, Solver& solver);

  /// Before the solver projects. Returns the zones' forcing, for it to apply.
  Forcing open(double time, double duration, double kickDuration);
  /// After the solver has extrapolated.
  void drive() const;
  /// Adds what has come in by `time` to the moved particles. The domain has moved by `shift` since `open`.
  /// Waits for the device.
  Admitted admit(double time, double duration, vec3 shift, std::uint64_t firstId);

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  CellRegion box() const;
  SideFaces faces(int margin = 0) const;
  SideFaces columns() const;
  void relax(Floats velocity, double time, double lead) const;

  Device* device_;
  Solver* solver_;
  SeaLayout layout_;
  std::array<float, 6> measuredLevels_{};
  Basin basin_;
  WaveSet waves_;
  int top_;
  TileArray ofWaves_;
  Buffer<float> velocities_;  ///< These three are by face.
  Buffer<float> advances_;
  Buffer<uint> starts_;
  Buffer<uint> startsOfAll_;  ///< For a rank.
  Buffer<float> outflows_;    ///< These two are by column.
  Buffer<float> depths_;
  Buffer<float> drifts_;
  Buffer<uint> volume_;
};

}  // namespace meniscus
