meniscus_layer(pipes USES core SOURCES
  checks.cpp junctions.cpp network.cpp pipe_network.cpp step.cpp transport.cpp transport_simd.cpp)
target_link_libraries(meniscus_pipes PUBLIC TBB::tbb PRIVATE hwy::hwy)
# Fused multiply-adds would make the bits depend on the processor.
target_compile_options(meniscus_pipes PRIVATE -ffp-contract=off)
