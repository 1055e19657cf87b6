// The shared library exports what is marked MENISCUS_API, and nothing else.
#pragma once

#define MENISCUS_API __attribute__((visibility("default")))
/// For the private state of an exported class, which would otherwise be exported with it.
#define MENISCUS_INTERNAL __attribute__((visibility("hidden")))
