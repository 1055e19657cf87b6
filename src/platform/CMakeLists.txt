meniscus_layer(platform USES core SOURCES
  file_lock.cpp files.cpp machine.cpp module.cpp pages.cpp pending_file.cpp piped_program.cpp)
target_link_libraries(meniscus_platform PRIVATE ${CMAKE_DL_LIBS})
