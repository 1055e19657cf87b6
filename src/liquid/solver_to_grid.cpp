// The Solver's way from the moved particles back to the grid: the tiles, the sort and P2G.
#include <utility>

#include "liquid/balance.h"
#include "liquid/solver.h"
#include "liquid/tile_choice.h"
#include "liquid/transfer/p2g_tile_kernels.h"

namespace meniscus {

void Solver::sortAndP2g() {
  sort();
  if (const std::vector<ivec3> changes = tiles_.takeChanges(); !changes.empty() || colliders_.anyMoves()) {
    const Stage stage(*device_, "cut_cells");
    colliders_.cutAgain(changes);
  }
  p2g();
}

void Solver::setBisection(const Bisection& bisection) {
  tiles_.assign({}, {}, bisection);
  isBisectionSet_ = true;
}

void Solver::chooseTiles() {
  const TileNeeds needs{.hasWideHalo = settings_.cohesion.tension > 0,
                        .holdsAir = settings_.atmosphere > 0 || rooms() != nullptr};
  const std::vector<WetTile>& wet = particles_.allWetTiles();
  std::vector<ivec3> chosen =
      meniscus::chooseTiles(wet, colliders_.shapes().poses(), container(), needs, tiles_.whole());
  if (!device_->isSplit()) return tiles_.assign(std::move(chosen));

  // Particles that are about to leave need their tiles until then.
  std::vector<ivec3> held(particles_.wetTiles().size());
  std::ranges::transform(particles_.wetTiles(), held.begin(), &WetTile::tile);
  const Bisection before = tiles_.bisection();
  const Bisection next = std::exchange(isBisectionSet_, false) ? before : bisectionFor(before, wet, chosen);
  tiles_.assign(std::move(chosen), held, next);
  if (next != before) projection_.sharePressure();
}

void Solver::sort() {
  std::optional<Stage> stage(std::in_place, *device_, "sort");
  const auto gather = [&](const Permutation& permutation) {
    stage.emplace(*device_, "to_grid");
    sumIntoWindows(particles_.moved(), permutation);
    stage.emplace(*device_, "sort");
  };
  if (sharesWorkspace()) active_.clear(workspace_, workspaceFields);
  colliders_.followTiles();
  particles_.locate(sortFields());
  projection_.readBackResults();
  particles_.receiveCensus(gather);
  chooseTiles();
  particles_.sort(gather);
  particles_.dropRemoved(std::exchange(mergedInStep_, 0));
  resampler_.receiveCounts();
  particles_.fetchGhosts({2, thinTransfer_ ? 2 : 1});  // All that give weight to the low faces of own cells.
  particles_.selectActiveRows(active_);
}

P2gArgs Solver::p2gOf(const Particles& particles) const {
  return {.grid = grid(),
          .particles = particles,
          .bins = particles_.bins(),
          .wetSlots = particles_.wetSlots(),
          .wetTileCount = particles_.wetAndGhostTileCount().counter,
          .rows = active_.rows(),
          .affine = particles_.affine(),
          .order = particles_.order(),
          .sums = scratch(),
          .hasAffine = hasAffine()};
}

void Solver::sumIntoWindows(const Particles& particles, const Permutation& gather) {
  device_->reserve(windows_, std::size_t{3} * windowFaces * tiles_.table().size());
  device_->run(P2gIntoTilesArgs{.transfer = p2gOf(particles), .windows = windows_, .gather = gather},
               particles_.wetAndGhostTileCount(3 * workgroupSize));
}

void Solver::p2g() {
  const Stage stage(*device_, "to_grid");
  const P2gArgs transfer = p2gOf(particles_.sorted());
  const Floats openShare = colliders_.cut().openShare;
  if (device_->isHost()) {
    device_->run(transfer, active_.cellCount());
  } else {
    if (!particles_.sortsAhead()) sumIntoWindows(particles_.sorted(), {});
    const MergeP2gTilesArgs merge{.transfer = transfer, .windows = windows_};
    if (!device_->isSplit() && !thinTransfer_)
      return device_->run(FinishP2gTilesArgs{.merge = merge,
                                             .openShare = openShare,
                                             .fraction = fraction(),
                                             .velocity = transferredVelocity()},
                          active_.cellCount());
    device_->run(merge, active_.cellCount());
  }
  halo().share(scratch(3), 3, {0, 1});
  device_->run(MeasureFractionArgs{.grid = grid(),
                                   .rows = active_.rows(),
                                   .sums = scratch(),
                                   .openShare = openShare,
                                   .fraction = fraction()},
               active_.cellCount());
  if (thinTransfer_) thinTransfer_->correctP2g(transfer, fraction(), particles_.ghosts());
  device_->run(
      NormaliseP2gArgs{
          .grid = grid(), .rows = active_.rows(), .sums = scratch(), .velocity = transferredVelocity()},
      active_.cellCount());
  halo().share(fraction(), 1, 4);
  shareTransferredVelocity();
}

}  // namespace meniscus
