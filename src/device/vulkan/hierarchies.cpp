#include "device/vulkan/hierarchies.h"

namespace meniscus::vulkan {
namespace {

VkAccelerationStructureGeometryKHR geometryOf(VkGeometryTypeKHR type,
                                              const VkAccelerationStructureGeometryDataKHR& data) {
  VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                              type, data};
  if (type == VK_GEOMETRY_TYPE_TRIANGLES_KHR) geometry.flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
  return geometry;
}

VkTransformMatrixKHR transformOf(const RayInstance& instance) {
  VkTransformMatrixKHR transform{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) transform.matrix[row][column] = instance.stretch[column][row];
    transform.matrix[row][3] = instance.offset[row];
  }
  return transform;
}

}  // namespace

/// Of either level. Its storage is made once, and each build writes over it.
class Hierarchies::Structure final : public Hierarchy {
 public:
  Structure(Hierarchies& owner, const VkAccelerationStructureGeometryKHR& geometry, uint count)
      : owner_(owner), geometry_(geometry), count_(count) {
    const bool isScene = geometry.geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    const std::uint64_t most = isScene ? owner.limits_.maxInstanceCount : owner.limits_.maxPrimitiveCount;
    if (count > most) {
      throw DeviceError(fmt::format(
          "the ray-tracing pipeline holds at most {} {}, not {}: turn it off, or make the scene smaller",
          most, isScene ? "solids" : "bricks or triangles", count));
    }
    // Boxes are the liquid's, which is built anew for each frame.
    recipe_ = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
               .type = isScene ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                               : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
               .flags = geometry.geometryType == VK_GEOMETRY_TYPE_AABBS_KHR
                            ? VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR
                            : VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
               .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
               .geometryCount = 1,
               .pGeometries = &geometry_};
    vkGetAccelerationStructureBuildSizesKHR(
        owner.gpu_.device(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &recipe_, &count, &sizes_);

    storage_ = owner.stream_.createBuffer(sizes_.accelerationStructureSize, MemoryUse::kernels);
    GpuBuffer& buffer = storage_.front();
    buffer.hierarchy = owner.gpu_.create(vkCreateAccelerationStructureKHR, vkDestroyAccelerationStructureKHR,
                                         {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                          .buffer = buffer.handle.get(),
                                          .size = buffer.bytes,
                                          .type = recipe_.type},
                                         "making a hierarchy for rays");
    recipe_.dstAccelerationStructure = buffer.hierarchy.get();
  }
  Structure(const Structure&) = delete;
  Structure& operator=(const Structure&) = delete;
  ~Structure() override { owner_.stream_.retire(storage_); }

  void build() override {
    constexpr double coreNanosecondsEach = 200;
    recipe_.scratchData.deviceAddress = owner_.scratchOf(sizes_.buildScratchSize);
    const VkAccelerationStructureBuildRangeInfoKHR range{count_};
    const auto* ranges = &range;
    owner_.catchUp_();
    owner_.stream_.record(count_ * coreNanosecondsEach, [&](VkCommandBuffer commands) {
      vkCmdBuildAccelerationStructuresKHR(commands, 1, &recipe_, &ranges);
    });
  }

  std::uint64_t address() const override {
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
        recipe_.dstAccelerationStructure};
    return vkGetAccelerationStructureDeviceAddressKHR(owner_.gpu_.device(), &which);
  }

 private:
  Hierarchies& owner_;
  VkAccelerationStructureGeometryKHR geometry_;
  uint count_;
  VkAccelerationStructureBuildGeometryInfoKHR recipe_{};
  VkAccelerationStructureBuildSizesInfoKHR sizes_{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  std::list<GpuBuffer> storage_;
};

class Hierarchies::Scene final : public RayScene {
 public:
  Scene(Hierarchies& owner, uint instances, uint context)
      : owner_(owner),
        context_(context),
        instances_(owner.device_.allocate<VkAccelerationStructureInstanceKHR>(instances)),
        structure_(
            owner,
            geometryOf(
                VK_GEOMETRY_TYPE_INSTANCES_KHR,
                {.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                               .data = {addressOf(instances_.from(0).at)}}}),
            instances) {
    owner.isContextTaken_[context] = true;
  }
  ~Scene() override { owner_.isContextTaken_[context_] = false; }

  void build(std::span<const RayInstance> instances) override {
    std::vector<VkAccelerationStructureInstanceKHR> records(instances_.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      records[i] = {.transform = transformOf(instances[i]),
                    .instanceCustomIndex = context_,
                    .mask = instances[i].mask,
                    .instanceShaderBindingTableRecordOffset = instances[i].hitGroup,
                    .accelerationStructureReference = instances[i].geometry->address()};
    }
    owner_.device_.upload(instances_.from(0), records);
    structure_.build();
  }

  std::uint64_t address() const override { return structure_.address(); }

 private:
  Hierarchies& owner_;
  uint context_;
  Buffer<VkAccelerationStructureInstanceKHR> instances_;
  Structure structure_;
};

Hierarchies::Hierarchies(Device& device, Gpu& gpu, const RaySupport& support, CommandStream& stream,
                         std::function<void()> catchUp, RayPipelines& pipelines)
    : device_(device),
      gpu_(gpu),
      limits_(support.hierarchies),
      stream_(stream),
      catchUp_(std::move(catchUp)),
      pipelines_(pipelines),
      contexts_(device.allocate<VkDeviceAddress>(isContextTaken_.size())) {}

std::unique_ptr<Hierarchy> Hierarchies::overBoxes(Vec3s corners, uint boxes) {
  const VkAccelerationStructureGeometryAabbsDataKHR data{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
      .data = {addressOf(corners.at)},
      .stride = 2 * sizeof(vec3)};
  return std::make_unique<Structure>(*this, geometryOf(VK_GEOMETRY_TYPE_AABBS_KHR, {.aabbs = data}), boxes);
}

std::unique_ptr<Hierarchy> Hierarchies::overTriangles(Vec3s corners, uint triangles) {
  const VkAccelerationStructureGeometryTrianglesDataKHR data{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
      .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
      .vertexData = {addressOf(corners.at)},
      .vertexStride = sizeof(vec3),
      .maxVertex = 3 * triangles - 1,
      .indexType = VK_INDEX_TYPE_NONE_KHR};
  return std::make_unique<Structure>(*this, geometryOf(VK_GEOMETRY_TYPE_TRIANGLES_KHR, {.triangles = data}),
                                     triangles);
}

std::unique_ptr<RayScene> Hierarchies::makeScene(uint instances, const void* context) {
  const std::size_t place = std::ranges::find(isContextTaken_, false) - isContextTaken_.begin();
  if (place == isContextTaken_.size())
    throw DeviceError(fmt::format("the Vulkan device traces at most {} scenes at once", place));
  device_.upload(contexts_.from(place), {addressOf(context)});
  return std::make_unique<Scene>(*this, instances, place);
}

// Builds run one after another, so they share it.
VkDeviceAddress Hierarchies::scratchOf(VkDeviceSize bytes) {
  const VkDeviceSize alignment = limits_.minAccelerationStructureScratchOffsetAlignment;
  if (scratch_.size() < bytes + alignment) scratch_ = device_.allocate<std::byte>(bytes + alignment);
  return roundedUp(addressOf(scratch_.from(0).at), alignment);
}

}  // namespace meniscus::vulkan
