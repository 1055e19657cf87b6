// Pockets of air that liquid and solids shut off from the atmosphere. No air flow is simulated: each pocket
// has one pressure, which obeys the gas law. See pocket_kernels.h and pocket_equation_kernels.h.
#pragma once

#include "liquid/air/pocket_system.h"
#include "liquid/step_state.h"

namespace meniscus {

struct BuildDensityEquationArgs;
struct BuildPressureEquationArgs;
struct CorrectDensitySourcesArgs;
struct CountSurvivorsArgs;
struct PocketFields;
struct PocketPasses;
class Record;

/// On the rows that particles reach.
struct AirFields {
  Floats density;     ///< The fraction as it was measured.
  Floats unreleased;  ///< The fraction before release_kernels.h.
  Floats released;
  Floats fraction;  ///< Voids too small to be pockets are filled in.
};

class TrappedAir {
 public:
  /// `atmosphere` is its pressure, over the liquid's density and in cells. A pocket's volume relaxes to the
  /// gas law's at `relaxationRate`.
  TrappedAir(Device& device, const Tiles& tiles, StepLengths step, float atmosphere, float relaxationRate);

  void setRelaxationRate(float rate) { relaxationRate_ = rate; }

  /// Reads the last step's pressure from `poisson`, and marks the pockets' rows there.
  void find(const CutFields& cut, const AirFields& fields, const Enclosure& enclosure,
            PoissonSystem& poisson);
  /// Builds that equation, and adds the pockets to it.
  void buildEquation(const BuildPressureEquationArgs& built, Count cells) const;
  /// The system to solve in its place. It lasts until the next call.
  PcgSystem& constrain(PoissonSystem& poisson);
  bool correctsDensity() const { return mayHaveVoids_; }
  /// The pass that then leaves pockets alone in the density equation, and closes the voids in `fraction`.
  CorrectDensitySourcesArgs densityCorrection(const BuildDensityEquationArgs& built, Floats fraction) const;

  void readBackSize() { labelling_.readBackSize(); }

  /// Above zero in pockets' cells alone.
  Floats compliance() const;

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  PocketFields pockets() const;
  PocketPasses prepare(const CutFields& cut, const AirFields& fields, const Enclosure& enclosure,
                       const PoissonSystem& poisson);
  /// As `Labelling::label`. Also counts the cells that each of the last step's pockets has left.
  bool label(const PocketPasses& passes);

  void countSurvivorsOfAll(CountSurvivorsArgs count);

  Device* device_;
  StepLengths step_;
  float atmosphere_;
  float relaxationRate_;
  Labelling labelling_;
  std::optional<PocketSystem> system_;
  TileArray survivors_;
  Buffer<uint> survivorsOfAll_;  ///< In its place for a rank, with an entry for each of `lastNames_`.
  uint lastNames_ = 1;
  Buffer<uint> anyPocket_;
  /// On a GPU both always hold, since to know would take a wait.
  bool mayExist_ = false;
  bool mayHaveVoids_ = false;
};

}  // namespace meniscus
