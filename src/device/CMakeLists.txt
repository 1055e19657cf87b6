meniscus_layer(device USES kernel platform
  SOURCES device.cpp index_set.cpp lender.cpp open_device.cpp ranks.cpp
          cpu/cpu_device.cpp cpu/parallel.cpp cpu/primitives.cpp cpu/task.cpp cpu/uses_avx512.cpp cpu/worker_pool.cpp)
target_link_libraries(meniscus_device PUBLIC hwy::hwy Threads::Threads)


meniscus_kernels(meniscus_device index_set_kernels.h)
add_subdirectory(vulkan)

# Lane kernels are at most eight wide and wrap vectors in a struct, which these targets do not suit. Every bit below
# AVX2's is a kind of AVX-512, of which each release of Highway has more; see kernel/avx512.h.
target_compile_definitions(meniscus_device PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX2-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
