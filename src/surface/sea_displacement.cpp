#include "surface/sea_displacement.h"

#include "surface/sea_kernels.h"

namespace meniscus {

SeaDisplacement::SeaDisplacement(Device& device, const SeaState& sea)
    : device_(&device),
      sea_(&sea),
      longWaves_(device, sea, Band::simulated, Band::simulated),
      shortWaves_(device, sea, Band::displaced, Band::displaced) {
  // Normals come from a quadratic B-spline over the nodes, which would leave these waves smoother than
  // outside.
  for (std::size_t index = 0; const WaveComponent& wave : sea.components(Band::displaced, Band::displaced))
    shortWaves_.amplify(index++, std::exp(std::pow(wave.wavenumber / nodesPerCell, 2) / 8));
}

int SeaDisplacement::margin() const {
  return std::min(int(std::ceil(sea_->reach(Band::displaced, Band::displaced))) + (seam_ ? 1 : 0),
                  cellsPerBrick);
}

void SeaDisplacement::apply(SurfaceField& field) const {
  if (margin() == 0) return;
  const IndexSet& bricks = field.detailedBricks();
  device_->run(DisplaceNodesArgs{.field = field.view(),
                                 .longWaves = longWaves_.at(time_),
                                 .shortWaves = shortWaves_.at(time_),
                                 .detailedBricks = bricks.members(),
                                 .target = field.nextNodes(),
                                 .seam = seam_.value_or(Seam{}),
                                 .hasSeam = seam_.has_value(),
                                 .furthest = float(margin())},
               bricks.count(brickColumns));
  field.takeNextNodes();
}

}  // namespace meniscus
