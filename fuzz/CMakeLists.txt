# Each NAME_fuzzer.cpp is a libFuzzer target, which scripts/fuzz runs. It links the layer that NAME starts
# with, if there is one, and `io`. Other builds only compile it, so that it keeps up with the code.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
set(instrument -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)

foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  if(MENISCUS_FUZZ)
    add_executable(${target} ${source})
    target_compile_options(${target} PRIVATE ${instrument})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer,address,undefined)
  else()
    add_library(${target} OBJECT ${source})
    target_compile_options(${target} PRIVATE -O0)
  endif()
  string(REGEX MATCH "^[a-z]+" layer ${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE MENISCUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:meniscus_${layer}> meniscus_io meniscus_json)
endforeach()

# Only the layers that parse. The rest is neither optimised nor instrumented, which is quickest to build.
if(MENISCUS_FUZZ)
  foreach(layer scene io cache pipes map)
    target_compile_options(meniscus_${layer} PRIVATE ${instrument})
  endforeach()
endif()
