// Vulkan's acceleration structures, built on the device.
#pragma once

#include <array>

#include "device/vulkan/command_stream.h"
#include "device/vulkan/ray_pipelines.h"

namespace meniscus::vulkan {

class Hierarchies final : public RayHardware {
 public:
  /// Returns the stream, once that has all the work that the device has been given.
  using CatchUp = std::function<CommandStream&()>;
  /// Takes over buffers, until the work so far is done. It does not throw.
  using Retire = std::function<void(std::list<GpuBuffer>&)>;

  Hierarchies(Device& device, Gpu& gpu, const RaySupport& support, CatchUp catchUp, Retire retire,
              RayPipelines& pipelines);

  void useHitGroups(std::span<const HitGroup> groups) override { pipelines_.useHitGroups(groups); }
  std::unique_ptr<Hierarchy> overBoxes(Vec3s corners, uint boxes) override;
  std::unique_ptr<Hierarchy> overTriangles(Vec3s corners, uint triangles) override;
  std::unique_ptr<RayScene> makeScene(uint instances, const void* context) override;

  /// Of every scene's context. Hit shaders see no kernel's arguments, so an instance holds a place in these.
  VkDeviceAddress contexts() const { return addressOf(contexts_.from(0).at); }

 private:
  class Structure;
  class Scene;

  VkDeviceAddress scratchOf(VkDeviceSize bytes);

  Device& device_;
  Gpu& gpu_;
  const VkPhysicalDeviceAccelerationStructurePropertiesKHR& limits_;
  CatchUp catchUp_;
  Retire retire_;
  RayPipelines& pipelines_;
  Buffer<std::byte> scratch_;
  std::array<bool, 256> isContextTaken_{};
  Buffer<VkDeviceAddress> contexts_;
};

}  // namespace meniscus::vulkan
