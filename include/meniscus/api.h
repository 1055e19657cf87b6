/* The shared libraries export what is marked MENISCUS_API, and nothing else. */
#pragma once

/* MENISCUS_INTERNAL is for the private state of an exported class, which would otherwise be exported with it.
 */
#ifndef _WIN32
#define MENISCUS_API __attribute__((visibility("default")))
#define MENISCUS_INTERNAL __attribute__((visibility("hidden")))
#elif defined(MENISCUS_BUILDING)
#define MENISCUS_API __declspec(dllexport)
#define MENISCUS_INTERNAL
#else
#define MENISCUS_API
#define MENISCUS_INTERNAL
#endif
