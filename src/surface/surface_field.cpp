#include "surface/surface_field.h"

#include "grid/grid_layout.h"
#include "surface/field_kernels.h"

namespace meniscus {

SurfaceField::SurfaceField(Device& device, vec3 extent)
    : device_(&device),
      bricks_(cellsCovering(extent * nodesPerCell / float{brickSide})),
      detailed_(device, volumeOf(bricks_)),
      isFull_(device.allocate<uint>(volumeOf(bricks_))),
      nodes_(device.allocate<float>(std::size_t{volumeOf(bricks_)} * brickNodes)),
      masks_(device.allocate<uint>(std::size_t{volumeOf(bricks_)} * maskWords)),
      crossed_(device.allocate<uint>(volumeOf(bricks_))),
      volumes_(device.allocate<float>(volumeOf(bricks_) + 1)) {}

void SurfaceField::findCrossings() {
  device_->run(MaskCrossedCellsArgs{.field = view()}, detailed_.count(maskWords));
  device_->run(BoundCrossedCellsArgs{.field = view()}, volumeOf(bricks_));
}

double SurfaceField::volume(const Container& container) {
  const uint bricks = volumeOf(bricks_);
  device_->run(MeasureBrickVolumeArgs{.field = view(), .container = container, .volumes = volumes_}, bricks);
  device_->reduce(Reduction::sum, volumes_, bricks, volumes_.from(bricks));
  return device_->download(volumes_.from(bricks), 1)[0];
}

}  // namespace meniscus
