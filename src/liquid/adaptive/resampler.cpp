#include "liquid/adaptive/resampler.h"

#include <algorithm>

#include "core/record.h"
#include "liquid/adaptive/resampling_kernels.h"

namespace meniscus {

namespace {

/// It takes three octants one above another: the whole height of a tile, and more above or below.
bool mayBeDeep(const std::vector<WetTile>& wet) {
  const auto isTall = [](const WetTile& one) { return (one.octants & one.octants >> 2 & 0b110011) != 0; };
  const auto isWet = [&](ivec3 tile) {
    return std::ranges::binary_search(wet, tile, TileOrder(), &WetTile::tile);
  };
  return std::ranges::any_of(wet, [&](const WetTile& one) {
    return isTall(one) && (isWet(one.tile - axisStep(1)) || isWet(one.tile + axisStep(1)));
  });
}

}  // namespace

OctantDepths Resampler::depthsOf(const ParticleStore& particles, const CutFields& cut) const {
  return {.cut = cut, .wetSlots = particles.wetSlots(), .depths = depths_};
}

void Resampler::findDepths(const ParticleStore& particles, const CutFields& cut, Floats fraction) {
  hasDepths_ = mergedAway_ > 0 || mayBeDeep(particles.allWetTiles());
  if (!hasDepths_) return;
  const Stage stage(*device_, "resample");
  device_->reserve(depths_, cut.grid.fieldSize / tileCells * 8);
  device_->clear(depths_);
  device_->clear(counts_);
  const OctantDepths octants = depthsOf(particles, cut);
  device_->run(FindFullOctantsArgs{.octants = octants, .fraction = fraction}, particles.wetTileCount(8));
  for (uint depth = 1; depth < mergeDepth; ++depth) {
    particles.tiles().halo().shareByTile(depths_, 8);
    device_->run(DeepenOctantsArgs{.octants = octants, .depth = depth}, particles.wetTileCount(8));
  }
  mostPieces_ = Readback<uint>({0});
  if (mergedAway_ == 0 || device_->readsAtOnce()) return;
  device_->run(BoundPiecesArgs{.octants = octants,
                               .bins = particles.bins(),
                               .particles = particles.sorted(),
                               .most = counts_.from(2)},
               particles.wetTileCount(tileCells));
  mostPieces_ = device_->readBack(counts_.from(2), 1);
  device_->sendReadbacks();
}

void Resampler::correctDensitySources(const ParticleStore& particles, const CutFields& cut,
                                      const Equation& equation, Floats fraction) const {
  if (!correctsDensity()) return;
  device_->run(
      HoldDensityArgs{.octants = depthsOf(particles, cut), .equation = equation, .fraction = fraction},
      particles.wetTileCount(8));
}

Resampling Resampler::viewOf(const ParticleStore& particles, const OctantDepths& octants) {
  std::vector<CarriedStream> carried;
  std::vector<uint> ends;
  for (const Merging merging : {Merging::onlyIfEqual, Merging::mean, Merging::first}) {
    for (const Uints stream : particles.attributes().carriedStreams(merging, {"cell", "share", "id_high"}))
      carried.push_back({stream});
    ends.push_back(carried.size());
  }
  device_->replace(carried_, carried);
  return {.octants = octants,
          .bins = particles.bins(),
          .particles = particles.moved(),
          .affine = particles.affine(),
          .carried = carried_,
          .firstMean = ends[0],
          .endOfMeans = ends[1],
          .carriedCount = ends[2],
          .hasAffine = particles.affine().at != nullptr};
}

uint Resampler::apply(ParticleStore& particles, const CutFields& cut, std::uint64_t firstId) {
  if (!hasDepths_) return 0;
  const Stage stage(*device_, "resample");
  const OctantDepths octants = depthsOf(particles, cut);
  if (mergedAway_ == 0 && device_->readsAtOnce()) {
    device_->run(FindDeepOctantsArgs{.octants = octants, .isFound = counts_}, particles.wetTileCount(8));
    if (!device_->ranks().any(device_->download(counts_)[0] != 0)) return 0;
    device_->clear(counts_);
  }
  particles.declareShares();
  const Resampling set = viewOf(particles, octants);
  device_->run(MergeParticlesArgs{.set = set, .merged = counts_}, particles.wetTileCount(8));
  const uint layers = particles.wetTiles().size() * tileSide;
  device_->reserve(starts_, layers + 1);
  device_->run(CountPiecesArgs{.set = set, .counts = starts_, .mergedAway = counts_.from(1)}, layers);
  if (device_->readsAtOnce()) return countAndSplit(particles, octants, firstId);
  splitWithinBound(particles, octants, firstId);
  return 0;
}

uint Resampler::countAndSplit(ParticleStore& particles, const OctantDepths& octants, std::uint64_t firstId) {
  const uint layers = particles.wetTiles().size() * tileSide;
  device_->scan(starts_, starts_, layers);
  const uint pieces = device_->download(starts_.from(layers), 1)[0];
  const std::vector<uint> counts = device_->download(counts_);
  const uint allPieces = device_->isSplit() ? numberAmongRanks(particles) : pieces;
  mergedAway_ = device_->ranks().sum(counts[1]) - allPieces;
  if (allPieces > 0) {
    particles.append(pieces);
    split(particles, octants, pieces, firstId, allPieces);
  }
  return counts[0];
}

void Resampler::splitWithinBound(ParticleStore& particles, const OctantDepths& octants,
                                 std::uint64_t firstId) {
  const uint most = mostPieces_.get()[0];
  latePieces_ = Readback<uint>({0});
  if (most > 0) {
    const uint layers = particles.wetTiles().size() * tileSide;
    device_->scan(starts_, starts_, layers);
    // Places that no piece takes stay removed.
    const uint firstPlace = particles.append(most);
    device_->run(FillStreamArgs{.stream = asWords(particles.moved().offset),
                                .first = firstPlace,
                                .word = floatBitsToUint(removedX)},
                 most);
    split(particles, octants, most, firstId, most);
    mergedAway_ -= most;
    latePieces_ = device_->readBack(starts_.from(layers), 1);
  }
  lateMergedAway_ = device_->readBack(counts_.from(1), 1);
}

void Resampler::split(ParticleStore& particles, const OctantDepths& octants, uint pieces,
                      std::uint64_t firstId, uint ids) {
  if (splitWords(firstId + ids - 1).y > 0) particles.declareHighIds();
  device_->run(SplitParticlesArgs{.set = viewOf(particles, octants),
                                  .starts = starts_,
                                  .highIds = particles.highIds(),
                                  .idsOfOthers = idsOfOthers_,
                                  .firstId = splitWords(firstId),
                                  .firstPlace = particles.count() - pieces,
                                  .hasHighIds = particles.highIds().at != nullptr,
                                  .isSplit = device_->isSplit()},
               particles.wetTiles().size() * tileSide);
  idsTaken_ += ids;
}

uint Resampler::numberAmongRanks(const ParticleStore& particles) {
  const std::vector<WetTile>& wet = particles.wetTiles();
  const std::vector<uint> starts = device_->download(starts_.from(0), wet.size() * tileSide + 1);
  std::vector<TileLoad> counts(wet.size());
  for (std::size_t i = 0; i < wet.size(); ++i)
    counts[i] = {wet[i].tile, starts[(i + 1) * tileSide] - starts[i * tileSide]};
  const std::vector<std::uint64_t> inWhole = particles.tiles().startsInWhole(counts);
  std::vector<uint> ofOthers(wet.size());
  for (std::size_t i = 0; i < wet.size(); ++i) ofOthers[i] = inWhole[i] - starts[i * tileSide];
  device_->replace(idsOfOthers_, ofOthers);
  return inWhole.back();
}

void Resampler::receiveCounts() {
  const Readback<uint> merged = std::exchange(lateMergedAway_, Readback<uint>());
  if (!merged.get().empty()) mergedAway_ = merged.get()[0] - latePieces_.get()[0];
}

void Resampler::save(Record& record) const {
  record.put("liquid.resampled", std::vector{idsTaken_, mergedAway_});
}

void Resampler::restore(const Record& record) {
  idsTaken_ = mergedAway_ = 0;
  if (!record.has("liquid.resampled")) return;
  const std::vector<std::uint64_t>& counts = record.get<std::uint64_t>("liquid.resampled", 2);
  idsTaken_ = counts[0];
  mergedAway_ = counts[1];
}

}  // namespace meniscus
