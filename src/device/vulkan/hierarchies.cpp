#include "device/vulkan/hierarchies.h"

namespace meniscus::vulkan {
namespace {

/// A command, as in commands.h.
struct Build {
  VkAccelerationStructureKHR target;
  VkDeviceAddress scratch;
  VkDeviceAddress data;  ///< Corners, or instances.
  VkGeometryTypeKHR type;
  uint count;

  bool isOfScene() const { return type == VK_GEOMETRY_TYPE_INSTANCES_KHR; }

  VkAccelerationStructureGeometryKHR geometry() const {
    VkAccelerationStructureGeometryKHR all{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                           type};
    if (isOfScene()) {
      all.geometry.instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                                .data = {data}};
    } else if (type == VK_GEOMETRY_TYPE_AABBS_KHR) {
      all.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                            .data = {data},
                            .stride = 2 * sizeof(vec3)};
    } else {
      all.flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
      all.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                .vertexData = {data},
                                .vertexStride = sizeof(vec3),
                                .maxVertex = 3 * count - 1,
                                .indexType = VK_INDEX_TYPE_NONE_KHR};
    }
    return all;
  }

  VkAccelerationStructureBuildGeometryInfoKHR recipe(const VkAccelerationStructureGeometryKHR& only) const {
    // Boxes are the liquid's, which is built anew for each frame.
    return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = isOfScene() ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
            .flags = type == VK_GEOMETRY_TYPE_AABBS_KHR
                         ? VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR
                         : VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
            .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
            .dstAccelerationStructure = target,
            .geometryCount = 1,
            .pGeometries = &only,
            .scratchData = {scratch}};
  }

  void operator()(VkCommandBuffer commands) const {
    const VkAccelerationStructureGeometryKHR only = geometry();
    const VkAccelerationStructureBuildGeometryInfoKHR whole = recipe(only);
    const VkAccelerationStructureBuildRangeInfoKHR range{count};
    const auto* ranges = &range;
    vkCmdBuildAccelerationStructuresKHR(commands, 1, &whole, &ranges);
  }
};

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
  Structure(Hierarchies& owner, VkGeometryTypeKHR type, const void* data, uint count)
      : owner_(owner), build_{.data = addressOf(data), .type = type, .count = count} {
    const bool isScene = build_.isOfScene();
    const std::uint64_t most = isScene ? owner.limits_.maxInstanceCount : owner.limits_.maxPrimitiveCount;
    if (count > most) {
      throw DeviceError(fmt::format(
          "the ray-tracing pipeline holds at most {} {}, not {}: turn it off, or make the scene smaller",
          most, isScene ? "solids" : "bricks or triangles", count));
    }
    const VkAccelerationStructureGeometryKHR geometry = build_.geometry();
    const VkAccelerationStructureBuildGeometryInfoKHR recipe = build_.recipe(geometry);
    vkGetAccelerationStructureBuildSizesKHR(
        owner.gpu_.device(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &recipe, &count, &sizes_);

    storage_ = owner.catchUp_().createBuffer(sizes_.accelerationStructureSize, MemoryUse::kernels);
    GpuBuffer& buffer = storage_.front();
    buffer.hierarchy = owner.gpu_.create(vkCreateAccelerationStructureKHR, vkDestroyAccelerationStructureKHR,
                                         {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                          .buffer = buffer.handle.get(),
                                          .size = buffer.bytes,
                                          .type = recipe.type},
                                         "making a hierarchy for rays");
    build_.target = buffer.hierarchy.get();
  }
  Structure(const Structure&) = delete;
  Structure& operator=(const Structure&) = delete;
  ~Structure() override { owner_.retire_(storage_); }

  void build() override {
    constexpr double coreNanosecondsEach = 200;
    build_.scratch = owner_.scratchOf(sizes_.buildScratchSize);
    owner_.catchUp_().record(build_.count * coreNanosecondsEach, build_);
  }

  std::uint64_t address() const override {
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, build_.target};
    return vkGetAccelerationStructureDeviceAddressKHR(owner_.gpu_.device(), &which);
  }

 private:
  Hierarchies& owner_;
  Build build_;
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
        structure_(owner, VK_GEOMETRY_TYPE_INSTANCES_KHR, instances_.from(0).at, instances) {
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

Hierarchies::Hierarchies(Device& device, Gpu& gpu, const RaySupport& support, CatchUp catchUp, Retire retire,
                         RayPipelines& pipelines)
    : device_(device),
      gpu_(gpu),
      limits_(support.hierarchies),
      catchUp_(std::move(catchUp)),
      retire_(std::move(retire)),
      pipelines_(pipelines),
      contexts_(device.allocate<VkDeviceAddress>(isContextTaken_.size())) {}

std::unique_ptr<Hierarchy> Hierarchies::overBoxes(Vec3s corners, uint boxes) {
  return std::make_unique<Structure>(*this, VK_GEOMETRY_TYPE_AABBS_KHR, corners.at, boxes);
}

std::unique_ptr<Hierarchy> Hierarchies::overTriangles(Vec3s corners, uint triangles) {
  return std::make_unique<Structure>(*this, VK_GEOMETRY_TYPE_TRIANGLES_KHR, corners.at, triangles);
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
