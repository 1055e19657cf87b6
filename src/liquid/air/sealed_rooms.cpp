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
  RoomPasses passes{.labelling = labelling_.prepare(cut, density, enclosure)};
  mayExist_ = labelling_.suitsOneGroup() || labelling_.label(passes.labelling);
  if (!mayExist_) return;
  const Components rooms = labelling_.components();
  passes.tally = {.set = rooms, .cut = cut, .density = density, .fraction = fraction};
  passes.judge = {.set = rooms, .states = states_, .isCrushed = isCrushed_};
  if (labelling_.suitsOneGroup()) return device_->run(passes, 1);
  device_->run(passes.tally, labelling_.chunkCount());
  labelling_.sumTallies(roomTerms);
  device_->clear(isCrushed_);
  device_->run(passes.judge, labelling_.numberCount());
}

void SealedRooms::balance(Floats rightSide, Floats guess, float usualPressure) const {
  if (!mayExist_) return;
  const Components rooms = labelling_.components();
  const BalancingPasses passes{
      .limits = {{.set = rooms, .states = states_, .field = rightSide, .largest = 0},
                 {.set = rooms, .states = states_, .field = guess, .largest = usualPressure}},
      .numberCount = labelling_.numberCount().counter};
  if (labelling_.suitsOneGroup()) return device_->run(passes, 1);
  for (const LimitMeansArgs& limit : passes.limits) {
    labelling_.sumField(limit.field);
    device_->run(limit, labelling_.rows().cellCount());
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
