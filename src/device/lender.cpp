#include "device/lender.h"

#include "meniscus/error.h"

namespace meniscus {

void Lender::takeBack(const TimelinePoint& after) {
  if (after.semaphore != 0) {
    if (device_->hostSharing() == nullptr)
      throw InputError("a semaphore can be waited for only in a world on the host's GPU");
    device_->hostSharing()->waitFor(after);
  }
  copies_.clear();
}

SharedArray Lender::lend(void* first, std::size_t count, std::size_t stride) {
  SharedArray array{.data = first};
  if (count == 0) {
    array = {};
  } else if (HostSharing* sharing = device_->hostSharing()) {
    array = sharing->locate(first);
  } else if (device_->info().kind != DeviceKind::cpu) {
    array.data =
        copies_
            .emplace_back(device_->download(Span<std::byte>{static_cast<std::byte*>(first)}, count * stride))
            .data();
  }
  array.count = count;
  array.stride = stride;
  return array;
}

}  // namespace meniscus
