#include "device/index_set.h"

#include "device/index_set_kernels.h"

namespace meniscus {

IndexSet::IndexSet(Device& device, uint capacity)
    : device_(&device),
      marks_(device.allocate<uint>(capacity)),
      slots_(device.allocate<uint>(capacity + 1)),
      members_(device.allocate<uint>(capacity)) {}

void IndexSet::compact() {
  device_->scan(marks_, slots_, capacity());
  device_->run(ListMarkedArgs{.marks = marks_, .slots = slots_, .members = members_}, capacity());
}

}  // namespace meniscus
