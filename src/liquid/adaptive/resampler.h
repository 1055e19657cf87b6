// Fewer particles where nothing is seen: deep ones are merged, and are split again as they near air or a
// solid (after Ando, Thürey and Tsuruno 2012). The grid stays as it is. docs/methods.md has the limits.
#pragma once

#include "linear/equation.h"
#include "liquid/boundary/cut_fields.h"
#include "liquid/particles/particle_store.h"

namespace meniscus {

struct CarriedStream;
struct OctantDepths;
struct Resampling;

class Resampler {
 public:
  explicit Resampler(Device& device) : device_(&device), counts_(device.allocate<uint>(3)) {}

  /// At a step's start, from the liquid fraction as it was measured.
  void findDepths(const ParticleStore& particles, const CutFields& cut, Floats fraction);
  /// In this step.
  bool isActive() const { return hasDepths_; }
  bool correctsDensity() const { return hasDepths_ && mergedAway_ > 0; }
  /// Mends the density equation's right side where particles may be merged.
  void correctDensitySources(const ParticleStore& particles, const CutFields& cut, const Equation& equation,
                             Floats fraction) const;
  /// On the moved particles, before they are sorted. New ones take ids from `firstId`. Returns how many
  /// particles it has marked as removed; but 0 on a GPU that is alone, whose sort counts them.
  uint apply(ParticleStore& particles, const CutFields& cut, std::uint64_t firstId);

  /// Since time 0.
  std::uint64_t idsTaken() const { return idsTaken_; }
  /// How many more particles there would be if all were split.
  std::uint64_t mergedAway() const { return mergedAway_; }
  /// For particles that start merged.
  void setMergedAway(std::uint64_t particles) { mergedAway_ = particles; }

  /// On such a GPU, `mergedAway` is right again only after this. Call it after the next wait.
  void receiveCounts();

  void save(Record& record) const;
  void restore(const Record& record);

 private:
  OctantDepths depthsOf(const ParticleStore& particles, const CutFields& cut) const;
  Resampling viewOf(const ParticleStore& particles, const OctantDepths& octants);
  /// These two come after the pieces have been counted. The first returns as `apply`.
  uint countAndSplit(ParticleStore& particles, const OctantDepths& octants, std::uint64_t firstId);
  void splitWithinBound(ParticleStore& particles, const OctantDepths& octants, std::uint64_t firstId);
  /// Into the last `pieces` places, with ids from those that all ranks take.
  void split(ParticleStore& particles, const OctantDepths& octants, uint pieces, std::uint64_t firstId,
             uint ids);

  /// Of the pieces whose `starts_` have been scanned. Returns those of all ranks.
  uint numberAmongRanks(const ParticleStore& particles);

  Device* device_;
  bool hasDepths_ = false;
  Buffer<uint> depths_;
  // A GPU that is alone bounds the pieces when the step begins, so that it need not stop for their count.
  Readback<uint> mostPieces_;
  Readback<uint> lateMergedAway_;
  Readback<uint> latePieces_;
  Buffer<uint> starts_;
  Buffer<uint> idsOfOthers_;
  Buffer<uint> counts_;  ///< Merged in this step, and in all; and the bound on the pieces.
  Buffer<CarriedStream> carried_;
  std::uint64_t idsTaken_ = 0;
  std::uint64_t mergedAway_ = 0;
};

}  // namespace meniscus
