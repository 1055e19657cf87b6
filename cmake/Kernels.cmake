find_program(GLSLC glslc REQUIRED)
set(MENISCUS_GLSLC ${GLSLC} --target-env=vulkan1.2 -Werror -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR})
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
      set(kernel -DKERNEL_NAME=${name} -DKERNEL_ARGS=${CMAKE_MATCH_2})
      set(entry ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name})
      configure_file(${PROJECT_SOURCE_DIR}/src/kernel/main.comp ${entry}.comp @ONLY)
      meniscus_compile_shader(${target} ${name} ${kernel} ${entry}.comp)
      meniscus_check_kernel_layout(${target} ${name} ${header} ${MENISCUS_GLSLC} ${kernel} ${entry}.comp)
      if(declaration MATCHES "^RAY_")
        configure_file(${PROJECT_SOURCE_DIR}/src/kernel/main.rgen ${entry}.rgen @ONLY)
        meniscus_compile_shader(${target} ${name}Rgen ${kernel} ${entry}.rgen)
        meniscus_compile_shader(${target} ${name}Reordering ${kernel} -DMENISCUS_REORDERS ${entry}.rgen)
      endif()
    endforeach()
  endforeach()
  meniscus_embed_shaders(${target} ${target}_spirv.cpp)
endfunction()

# meniscus_shaders(TARGET files...)
#
# Embeds whole shaders in TARGET. The function brickRintSpirv gives the code of brick.rint, and so on.
function(meniscus_shaders target)
  set(definitions "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    string(REGEX MATCH "([A-Za-z]+)\\.r([a-z]+)$" _ ${file})
    meniscus_compile_shader(${target} ${CMAKE_MATCH_1}R${CMAKE_MATCH_2} ${file})
  endforeach()
  meniscus_embed_shaders(${target} ${target}_shaders.cpp)
endfunction()

# Adds the function NAMESpirv to the caller's `definitions`. The other arguments go to the compiler.
function(meniscus_compile_shader target name)
  set(words ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.inc)
  add_custom_command(OUTPUT ${words} DEPFILE ${words}.d COMMENT "Compiling kernel ${name}" VERBATIM
    COMMAND ${MENISCUS_GLSLC} ${ARGN} -O -mfmt=num -MD -MF ${words}.d -o ${words})
  target_sources(${target} PRIVATE ${words})
  string(APPEND definitions "std::span<const std::uint32_t> ${name}Spirv() {\n"
    "  static const std::uint32_t words[] = {\n#include \"spirv/${name}.inc\"\n  };\n  return words;\n}\n")
  set(definitions "${definitions}" PARENT_SCOPE)
endfunction()

function(meniscus_embed_shaders target file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${file})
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
