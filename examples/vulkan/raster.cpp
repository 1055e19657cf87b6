// A program that owns its Vulkan device. Meniscus simulates a dam break on that device and meshes it there,
// and the program draws the mesh straight from those buffers. Two timeline semaphores order the two. Usage:
// raster [CELL [FRAMES]]; it writes the last frame to raster.pam.
#include <meniscus/meniscus.h>

#include <bit>
#include <fstream>

#include "rasteriser.h"

namespace {

void require(mnStatus status) {
  if (status != mn_ok) throw std::runtime_error(mnGetMessage());
}

mnWorldId makeDam(const HostDevice& host, double cell) {
  mnWorldDef def = mnDefaultWorldDef();
  def.size = {1.2, 0.8, 0.5};
  def.cell = cell;
  def.device = mn_hostGpu;
  def.gpu = {host.instance, host.physical, host.device, host.queue, host.family};
  mnWorldId world;
  require(mnCreateWorld(&def, &world));
  const mnShape column = mnMakeBox({0.2, 0.2, 0.25}, {0.4, 0.4, 0.5});
  require(mnWorld_AddLiquid(world, &column, {}, nullptr));
  return world;
}

/// Waits for the geometry on the GPU, and signals `drawn` when it has finished with it.
void draw(const HostDevice& host, const Rasteriser& rasteriser, VkCommandBuffer commands,
          const mnGeometry& geometry, const mnTimelinePoint& drawn) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  rasteriser.begin(commands);
  if (geometry.triangles.count > 0) {
    const auto vertices = std::bit_cast<VkBuffer>(geometry.vertices.buffer);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &geometry.vertices.offset);
    vkCmdBindIndexBuffer(commands, std::bit_cast<VkBuffer>(geometry.triangles.buffer),
                         geometry.triangles.offset, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, 3 * geometry.triangles.count, 1, 0, 0, 0);
  }
  rasteriser.end(commands);
  check(vkEndCommandBuffer(commands));

  const auto waited = std::bit_cast<VkSemaphore>(geometry.ready.semaphore);
  const auto signalled = std::bit_cast<VkSemaphore>(drawn.semaphore);
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &geometry.ready.value, 1, &drawn.value};
  const VkSubmitInfo submit{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &waited, &stage, 1, &commands, 1, &signalled};
  check(vkQueueSubmit(host.queue, 1, &submit, VK_NULL_HANDLE));
}

void play(HostDevice& host, double cell, int frames) {
  const Rasteriser rasteriser(host);
  const VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, host.family};
  VkCommandPool pool;
  check(vkCreateCommandPool(host.device, &poolInfo, nullptr, &pool));
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands;
  check(vkAllocateCommandBuffers(host.device, &one, &commands));
  const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                           VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphoreInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline};
  VkSemaphore semaphore;
  check(vkCreateSemaphore(host.device, &semaphoreInfo, nullptr, &semaphore));
  mnTimelinePoint drawn{std::bit_cast<uint64_t>(semaphore), 0};
  const VkSemaphoreWaitInfo lastFrame{
      VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &drawn.value};

  const mnWorldId world = makeDam(host, cell);
  mnGeometry geometry{};
  for (int frame = 0; frame < frames; ++frame) {
    require(mnWorld_Tick(world, 1.0 / 30, MN_NO_BUDGET, nullptr));
    require(mnWorld_GetGeometry(world, mn_wantMesh, &drawn, &geometry));
    check(vkWaitSemaphores(host.device, &lastFrame,
                           UINT64_MAX));  // Only so as to record into its commands again.
    ++drawn.value;
    draw(host, rasteriser, commands, geometry, drawn);
  }
  check(vkWaitSemaphores(host.device, &lastFrame, UINT64_MAX));
  std::printf("%d triangles, %s\n", int(geometry.triangles.count),
              geometry.triangles.data == nullptr ? "never on the host" : "copied");

  std::ofstream file("raster.pam", std::ios::binary);
  file << "P7\nWIDTH " << Rasteriser::size.width << "\nHEIGHT " << Rasteriser::size.height
       << "\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
  file.write(rasteriser.pixels().data(), std::ssize(rasteriser.pixels()));

  require(mnDestroyWorld(world));
  vkDestroySemaphore(host.device, semaphore, nullptr);
  vkDestroyCommandPool(host.device, pool, nullptr);
}

}  // namespace

int main(int argc, char** argv) try {
  bool isValidated = false;
  {
    HostDevice host;
    isValidated = host.isValidated;
    play(host, argc > 1 ? std::stod(argv[1]) : 0.02, argc > 2 ? std::stoi(argv[2]) : 20);
  }
  std::printf("%s\n",
              isValidated
                  ? (std::to_string(HostDevice::complaints) + " complaints from the validation layer").c_str()
                  : "not validated");
  return HostDevice::complaints == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
