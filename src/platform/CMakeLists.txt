meniscus_layer(platform USES core SOURCES
  pending_file.cpp piped_program.cpp)
