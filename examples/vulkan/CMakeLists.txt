add_executable(raster raster.cpp)
foreach(shader liquid.vert liquid.frag)
  add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader} VERBATIM
                     COMMAND Vulkan::glslc -mfmt=num ${CMAKE_CURRENT_SOURCE_DIR}/${shader} -o ${shader}.inc)
  target_sources(raster PRIVATE ${shader}.inc)
endforeach()
target_include_directories(raster PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(raster PRIVATE Meniscus::core Vulkan::Vulkan)
