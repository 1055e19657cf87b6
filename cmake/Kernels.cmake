find_program(GLSLC glslc REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/KernelLayouts.cmake)

# meniscus_kernels(TARGET headers...)
#
# Compiles every kernel that the headers declare to SPIR-V, and embeds it in TARGET, along with the SIMD
# twins of the lane kernels.
function(meniscus_kernels target)
  set(definitions "")
  foreach(header IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH header)
    meniscus_declared_kernels(${header} declarations)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR})  # glslc includes no absolute path.
    meniscus_lane_twins(${target} ${header} "${declarations}")
    foreach(declaration IN LISTS declarations)
      string(REGEX MATCH "\\(([A-Za-z0-9]+), ([A-Za-z0-9]+)" _ "${declaration}")
      set(name ${CMAKE_MATCH_1})
      set(words ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.inc)
      set(entry ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.comp)
      configure_file(${PROJECT_SOURCE_DIR}/src/kernel/main.comp ${entry} @ONLY)
      set(compile ${GLSLC} --target-env=vulkan1.2 -Werror -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}
                  -DKERNEL_NAME=${name} -DKERNEL_ARGS=${CMAKE_MATCH_2} ${entry})
      add_custom_command(OUTPUT ${words} DEPFILE ${words}.d COMMENT "Compiling kernel ${name}" VERBATIM
        COMMAND ${compile} -O -mfmt=num -MD -MF ${words}.d -o ${words})
      target_sources(${target} PRIVATE ${words})
      meniscus_check_kernel_layout(${target} ${name} ${header} ${compile})
      string(APPEND definitions "std::span<const std::uint32_t> ${name}Spirv() {\n"
        "  static const std::uint32_t words[] = {\n#include \"spirv/${name}.inc\"\n  };\n  return words;\n}\n")
    endforeach()
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY
       CONTENT "#include <cstdint>\n#include <span>\nnamespace meniscus {\n@definitions@}\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

function(meniscus_lane_twins target header declarations)
  list(FILTER declarations INCLUDE REGEX "^LANE_")
  if(declarations)
    list(TRANSFORM declarations REPLACE "^LANE_KERNEL" "TWIN")
    list(JOIN declarations "\n" twins)
    cmake_path(GET header STEM stem)
    string(REGEX REPLACE "^src/" "" header ${header})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}_twins.cpp)
    configure_file(${PROJECT_SOURCE_DIR}/src/kernel/lane_twins.cpp.in ${source} @ONLY)
    target_sources(${target} PRIVATE ${source})
  endif()
endfunction()

function(meniscus_declared_kernels header result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} lines REGEX "^[A-Z_]*KERNEL\\(")
  set(${result} ${lines} PARENT_SCOPE)
endfunction()
