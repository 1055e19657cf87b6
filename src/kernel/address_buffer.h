// ADDRESS_BUFFER: a BUFFER whose elements hold other buffers. Vulkan lets a shader read an address only where
// it is promised to lie on a multiple of 8 bytes, and BUFFER promises 4.
#ifndef MENISCUS_KERNEL_ADDRESS_BUFFER_H
#define MENISCUS_KERNEL_ADDRESS_BUFFER_H

#include "kernel/dialect.h"

#ifdef __cplusplus
#define ADDRESS_BUFFER(Name, Type) BUFFER(Name, Type)
#else
// clang-format off
#define ADDRESS_BUFFER(Name, Type) layout(buffer_reference, scalar, buffer_reference_align = 8) BUFFER_MEMORY buffer Name { Type at[]; };
// clang-format on
#endif

#endif
