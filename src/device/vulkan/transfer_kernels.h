// Small uploads, readbacks and clears, many in one dispatch. Unlike Vulkan's own copies, their sizes and
// places can change with no new recording, and a condition on the device can switch them off.
#ifndef MENISCUS_DEVICE_VULKAN_TRANSFER_KERNELS_H
#define MENISCUS_DEVICE_VULKAN_TRANSFER_KERNELS_H

#include "kernel/address_buffer.h"

BEGIN_KERNELS

struct WordTransfer {
  Uints target;
  Uints source;
  uint firstItem;
  uint isClear;
};
ADDRESS_BUFFER(WordTransfers, WordTransfer)

struct TransferWordsArgs {
  WordTransfers transfers;
  uint count;
};

inline void transferWords(IN(TransferWordsArgs) args, uint item) {
  uint low = 0u;
  for (uint high = args.count; high - low > 1u;) {
    uint middle = (low + high) / 2u;
    if (args.transfers.at[middle].firstItem <= item) {
      low = middle;
    } else {
      high = middle;
    }
  }
  WordTransfer transfer = args.transfers.at[low];
  uint word = item - transfer.firstItem;
  transfer.target.at[word] = transfer.isClear != 0u ? 0u : transfer.source.at[word];
}
KERNEL(transferWords, TransferWordsArgs, 2)

END_KERNELS

#endif
