#define VOLK_IMPLEMENTATION
#include "device/vulkan/instance.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

namespace meniscus::vulkan {
namespace {

// A shader may work out an element's offset in 32 bits, however much the driver can allocate.
constexpr VkDeviceSize reachOfAnIndex = VkDeviceSize{1} << 32;

bool validationWanted() {
  const char* setting = std::getenv("MENISCUS_VULKAN_VALIDATION");
  return setting != nullptr && std::string_view(setting) == "1";
}

bool loaderFound() {
  static const bool found = volkInitialize() == VK_SUCCESS && volkGetInstanceVersion() >= VK_API_VERSION_1_2;
  return found;
}

/// The loader's entry points serve every instance and device. A host's instance may lack extensions that ours
/// have, so it gives them only until one of ours can.
void loadFunctions(VkInstance instance, bool isOurs) {
  static std::mutex mutex;
  static bool areOurs = false;
  const std::scoped_lock lock(mutex);
  if (areOurs || (!isOurs && volkGetLoadedInstance() != VK_NULL_HANDLE)) return;
  volkLoadInstance(instance);
  areOurs = isOurs;
}

bool hasSwapchains(VkPhysicalDevice handle) {
  return isAmong(listOf<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handle, nullptr),
                 VK_KHR_SWAPCHAIN_EXTENSION_NAME);
}

bool computes(const VkQueueFamilyProperties& queues) {
  return (queues.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
}

/// What it lacks to run the kernels, or null.
const char* lackOf(VkPhysicalDevice handle) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(handle, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_2) return "Vulkan 1.2";
  VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
  vkGetPhysicalDeviceFeatures2(handle, &features);
  if (newer.bufferDeviceAddress != VK_TRUE) return "buffer device addresses";
  if (newer.scalarBlockLayout != VK_TRUE) return "scalar block layout";
  const auto families = listOf<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, handle);
  return std::ranges::any_of(families, computes) ? nullptr : "a compute queue";
}

VKAPI_ATTR VkBool32 VKAPI_CALL noteLoaderError(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                               VkDebugUtilsMessageTypeFlagsEXT,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* list) {
  auto& errors = *static_cast<std::vector<std::string>*>(list);
  if (std::ranges::count(errors, data->pMessage) == 0) errors.emplace_back(data->pMessage);
  return VK_FALSE;
}

std::optional<Adapter> describe(VkPhysicalDevice handle) {
  if (lackOf(handle) != nullptr) return std::nullopt;
  const auto families = listOf<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, handle);
  const auto family = std::ranges::find_if(families, computes);
  const auto second = std::find_if(family + 1, families.end(), computes);
  const auto describeQueue = [&](auto one) {
    return QueueFamily{std::uint32_t(one - families.begin()), one->timestampValidBits};
  };

  VkPhysicalDeviceVulkan12Properties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties sizes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &driver};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
  vkGetPhysicalDeviceProperties2(handle, &all);
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(handle, &memory);

  struct Type {
    VkPhysicalDeviceType type;
    const char* name;
  };
  constexpr std::array<Type, 5> bestFirst{{{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete GPU"},
                                           {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated GPU"},
                                           {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual GPU"},
                                           {VK_PHYSICAL_DEVICE_TYPE_OTHER, "accelerator"},
                                           {VK_PHYSICAL_DEVICE_TYPE_CPU, "software"}}};
  const auto* type = std::ranges::find(bestFirst, all.properties.deviceType, &Type::type);
  if (type == bestFirst.end()) return std::nullopt;

  const std::optional<RaySupport> rays = raySupportOf(handle);
  return Adapter{handle,
                 {DeviceKind::vulkan, all.properties.deviceName,
                  fmt::format("{}, {} {}", type->name, driver.driverName, driver.driverInfo),
                  type->type == VK_PHYSICAL_DEVICE_TYPE_CPU, rays && rays->hasHardware},
                 all.properties.limits,
                 memory,
                 std::min(sizes.maxMemoryAllocationSize, reachOfAnIndex),
                 describeQueue(family),
                 second != families.end() ? std::optional(describeQueue(second)) : std::nullopt,
                 static_cast<int>(type - bestFirst.begin()),
                 rays};
}

}  // namespace

Instance::Instance(const std::vector<std::string>& windowExtensions)
    : servesWindow_(!windowExtensions.empty()) {
  if (!loaderFound()) return;
  const auto offered = listOf<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
  hasLabels_ = isAmong(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const bool listsLayered = isAmong(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  const bool validating = validationWanted();

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = noteMisuse,
      .pUserData = this};
  const VkDebugUtilsMessengerCreateInfoEXT loaderListener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .pNext = validating ? &listener : nullptr,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
      .pfnUserCallback = noteLoaderError,
      .pUserData = &loaderErrors_};
  const char* layer = "VK_LAYER_KHRONOS_validation";
  std::vector<const char*> extensions(windowExtensions.size());
  std::ranges::transform(windowExtensions, extensions.begin(), &std::string::c_str);
  if (hasLabels_ || validating) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (listsLayered) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Meniscus",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo description{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = hasLabels_ || validating ? &loaderListener : nullptr,
      .flags = listsLayered ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledLayerCount = validating ? 1u : 0u,
      .ppEnabledLayerNames = &layer,
      .enabledExtensionCount = std::uint32_t(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&description, nullptr, &instance);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    throw DeviceError("MENISCUS_VULKAN_VALIDATION is 1, but Vulkan's validation layer is not installed");
  }
  if (result != VK_SUCCESS) return;

  loadFunctions(instance, true);
  instance_ = {instance, [](VkInstance handle) { vkDestroyInstance(handle, nullptr); }};
  if (!validating) return;

  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(vkCreateDebugUtilsMessengerEXT(instance, &listener, nullptr, &messenger), "starting validation");
  messenger_ = {messenger,
                [instance](auto handle) { vkDestroyDebugUtilsMessengerEXT(instance, handle, nullptr); }};
}

Instance::Instance(const HostGpu& host)
    : servesWindow_(false), instance_(static_cast<VkInstance>(host.instance), [](VkInstance) {}) {
  if (host.instance == nullptr || host.physicalDevice == nullptr || host.device == nullptr ||
      host.queue == nullptr)
    throw InputError("the host's GPU needs an instance, a physical device, a device and a queue");
  if (!loaderFound())
    throw DeviceError("the host's GPU needs the system's Vulkan loader, of version 1.2 or later");
  loadFunctions(instance_.get(), false);
}

Adapter Instance::adapterOf(const HostGpu& host) {
  auto* handle = static_cast<VkPhysicalDevice>(host.physicalDevice);
  if (const char* lack = lackOf(handle)) throw DeviceError(fmt::format("the host's GPU lacks {}", lack));
  const auto families = listOf<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, handle);
  if (host.queueFamily >= families.size() || !computes(families[host.queueFamily]))
    throw InputError(fmt::format("the host's queue family {} does not compute", host.queueFamily));
  Adapter adapter = describe(handle).value();
  adapter.firstQueue = {host.queueFamily, families[host.queueFamily].timestampValidBits};
  adapter.secondQueue.reset();
  adapter.rays.reset();
  adapter.info.rayPipeline = false;
  return adapter;
}

Instance::~Instance() {
  messenger_.reset();
  instance_.reset();
  if (misuse_.empty()) return;
  std::fputs(misuse_.c_str(), stderr);
  std::abort();
}

std::vector<Adapter> Instance::adapters() const {
  std::vector<Adapter> usable;
  if (!instance_) return usable;
  for (VkPhysicalDevice handle : listOf<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get())) {
    if (servesWindow_ && !hasSwapchains(handle)) continue;
    if (const std::optional<Adapter> adapter = describe(handle)) usable.push_back(*adapter);
  }
  std::ranges::stable_sort(usable, {}, &Adapter::rank);
  return usable;
}

std::vector<std::string> Instance::problems() const {
  if (volkGetInstanceVersion() == 0)
    return {"every GPU, since Vulkan's loader, libvulkan.so.1, is not installed"};
  if (!loaderFound()) return {"every GPU, since Vulkan's loader is older than 1.2"};
  std::vector<std::string> problems(loaderErrors_.size());
  std::ranges::transform(loaderErrors_, problems.begin(),
                         [](const std::string& error) { return "a Vulkan driver: " + error; });
  const auto handles = instance_ ? listOf<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get())
                                 : std::vector<VkPhysicalDevice>();
  if (handles.empty())
    problems.emplace_back("every GPU, since no Vulkan driver offers one; install your card's");
  for (VkPhysicalDevice handle : handles) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(handle, &properties);
    if (const char* lack = lackOf(handle))
      problems.push_back(fmt::format("{}, since its driver lacks {}", properties.deviceName, lack));
  }
  return problems;
}

void Instance::throwIfMisused() {
  const std::scoped_lock lock(misuseMutex_);
  if (!misuse_.empty()) throw DeviceError(std::exchange(misuse_, {}));
}

VkBool32 Instance::noteMisuse(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
  auto& instance = *static_cast<Instance*>(self);
  const std::scoped_lock lock(instance.misuseMutex_);
  if (instance.misuse_.empty()) instance.misuse_ = fmt::format("Vulkan was misused: {}", data->pMessage);
  return VK_FALSE;
}

}  // namespace meniscus::vulkan
