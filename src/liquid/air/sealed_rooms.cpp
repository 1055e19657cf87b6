#include "liquid/air/sealed_rooms.h"

#include "liquid/air/labelling_group_kernels.h"
#include "liquid/air/room_kernels.h"

namespace meniscus {

SealedRooms::SealedRooms(Device& device, const Tiles& tiles)
    : device_(&device),
      labelling_(device, tiles, Labelling::Of::airAndLiquid, 0),
      states_(tiles.allocateList(componentsPerTile)),
      isCrushed_(device.allocate<uint>(1)) {}

void SealedRooms::find(const CutFields& cut, Floats density, Floats fraction, const Enclosure& enclosure) {
  mayExist_ = labelling_.label(labelling_.prepare(cut, density, enclosure));
  if (!mayExist_) return;
  const Components rooms = labelling_.components();
  device_->run(TallyRoomsArgs{.set = rooms, .cut = cut, .density = density, .fraction = fraction},
               labelling_.chunkCount());
  labelling_.sumTallies(roomTerms);
  device_->clear(isCrushed_);
  device_->run(JudgeRoomsArgs{.set = rooms, .states = states_, .isCrushed = isCrushed_},
               labelling_.numberCount());
}

void SealedRooms::balance(Floats rightSide, Floats guess, float usualPressure) const {
  if (!mayExist_) return;
  for (const auto& [field, largest] : {std::pair(rightSide, 0.0f), {guess, usualPressure}}) {
    labelling_.sumField(field);
    device_->run(
        LimitMeansArgs{.set = labelling_.components(), .states = states_, .field = field, .largest = largest},
        labelling_.rows().cellCount());
  }
}

Readback<uint> SealedRooms::isAnyCrushed() const {
  if (!mayExist_) return Readback<uint>({0});
  device_->merge(isCrushed_.from(0), 1);
  return device_->readBack(isCrushed_.from(0), 1);
}

Readback<uint> SealedRooms::areFull(const std::vector<vec3>& points) {
  if (!mayExist_) return Readback<uint>(std::vector<uint>(points.size()));
  if (points.size() > points_.size()) {
    points_ = device_->allocate<vec3>(points.size());
    areFull_ = device_->allocate<uint>(points.size());
  }
  device_->upload(points_.from(0), points);
  device_->run(
      FindFullRoomsArgs{
          .set = labelling_.components(), .states = states_, .points = points_, .areFull = areFull_},
      points.size());
  device_->merge(areFull_.from(0), points.size());
  return device_->readBack(areFull_.from(0), points.size());
}

}  // namespace meniscus
