#include "render/accel/accelerator.h"

#include <array>
#include <bit>
#include <limits>

#include "render/accel/box_kernels.h"

namespace meniscus {

std::span<const std::uint32_t> brickRintSpirv(), brickRchitSpirv(), triangleRchitSpirv();
std::span<const std::uint32_t> primitiveRintSpirv(), primitiveRahitSpirv(), primitiveRchitSpirv();

namespace {

constexpr uint brickGroup = 0;
constexpr uint primitiveGroup = 1;
constexpr uint triangleGroup = 2;
constexpr std::array hitGroups{HitGroup{brickRintSpirv, nullptr, brickRchitSpirv},
                               HitGroup{primitiveRintSpirv, primitiveRahitSpirv, primitiveRchitSpirv},
                               HitGroup{nullptr, nullptr, triangleRchitSpirv}};

template <class T>
Vec3s asCorners(Span<T> values) {
  return {reinterpret_cast<vec3*>(values.at)};
}

}  // namespace

Accelerator::Accelerator(Device& device, const ShapeSet& solids, uint boundedSolids, std::set<uint> hidden)
    : device_(&device),
      hardware_(device.rayHardware()),
      solids_(&solids),
      boundedSolids_(boundedSolids),
      hidden_(std::move(hidden)),
      revisions_(boundedSolids),
      topLevel_(device) {
  if (hardware_ == nullptr) return;
  hardware_->useHitGroups(hitGroups);
  unitCorners_ = device.store<vec3>({vec3(0), vec3(1)});
  unitBox_ = hardware_->overBoxes(unitCorners_, 1);
  unitBox_->build();
  for (const PlacedShape& solid : std::span(solids.poses()).first(boundedSolids)) {
    if (solid.kind != meshShape || meshes_.contains(solid.mesh)) continue;
    const auto [triangles, count] = solids.trianglesOf(solid.mesh);
    meshes_[solid.mesh] = hardware_->overTriangles(asCorners(triangles), count);
    meshes_[solid.mesh]->build();
  }
  traced_ = device.allocate<Traced>(1);
  scene_ = hardware_->makeScene(boundedSolids + 1, traced_.from(0).at);
}

Acceleration Accelerator::update(const Field& liquid, bool hasLiquidChanged) {
  for (uint solid = 0; solid < boundedSolids_; ++solid) {
    solids_->shade(solid);
    if (hardware_ != nullptr &&
        std::exchange(revisions_[solid], solids_->revisionOf(solid)) != solids_->revisionOf(solid))
      meshes_.at(solids_->poses()[solid].mesh)->build();
  }
  if (hardware_ == nullptr) {
    std::vector<Bounds> bounds(boundedSolids_);
    for (uint solid = 0; solid < boundedSolids_; ++solid)
      bounds[solid] = hidden_.contains(solid) ? emptyBounds() : solids_->bounds(solid);
    return {.solids = topLevel_.build(std::move(bounds))};
  }
  if (hasLiquidChanged || !bricks_ || liquid.crossed.at != boxed_.at) boxLiquid(liquid);
  device_->upload(traced_.from(0), {Traced{liquid, solids_->view(), crossedBricks_->members()}});

  // The liquid comes last, so that a solid's instance has the solid's own number.
  std::vector<RayInstance> instances(boundedSolids_ + 1);
  for (uint solid = 0; solid < boundedSolids_; ++solid) {
    instances[solid] = instanceOf(solids_->poses()[solid]);
    if (hidden_.contains(solid)) instances[solid].mask = 0;
  }
  instances.back() = {bricks_.get(), mat3(1), vec3(0), brickGroup, liquidRayMask};
  scene_->build(instances);
  return {uvec2(scene_->address(), scene_->address() >> 32)};
}

void Accelerator::boxLiquid(const Field& liquid) {
  if (!bricks_ || crossedBricks_->capacity() < liquid.brickCount) {
    const uint bricks = liquid.brickCount + liquid.brickCount / 4;
    bricks_.reset();
    crossedBricks_ = std::make_unique<IndexSet>(*device_, bricks);
    brickCorners_ = device_->allocate<uint>(std::size_t{6} * bricks);
    bricks_ = hardware_->overBoxes(asCorners(brickCorners_.from(0)), bricks);
  }
  device_->run(
      MarkCrossedBricksArgs{
          .crossed = liquid.crossed, .marks = crossedBricks_->marks(), .brickCount = liquid.brickCount},
      crossedBricks_->capacity());
  crossedBricks_->compact();
  // NaN makes a box inactive. lavapipe 25.0 then loses every box, so it gets a point deep in the ground.
  const bool isLavapipe = device_->info().details.find("llvmpipe") != std::string::npos;
  const float spare = isLavapipe ? -1e4f : std::numeric_limits<float>::quiet_NaN();
  device_->run(BoxBricksArgs{.liquid = liquid,
                             .crossedBricks = crossedBricks_->members(),
                             .crossedCount = crossedBricks_->count().counter,
                             .corners = brickCorners_,
                             .spare = std::bit_cast<uint>(spare)},
               crossedBricks_->capacity());
  bricks_->build();
  boxed_ = liquid.crossed;
}

RayInstance Accelerator::instanceOf(const PlacedShape& solid) const {
  if (solid.kind == meshShape)
    return {meshes_.at(solid.mesh).get(), solid.worldFromShape, solid.position, triangleGroup, solidRayMask};
  const auto [low, high] = growBounds(solid.bounds, boxMargin);
  const vec3 sides = high - low;
  return {unitBox_.get(), mat3(sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z), low, primitiveGroup,
          solidRayMask};
}

}  // namespace meniscus
