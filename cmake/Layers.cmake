# meniscus_layer(NAME SOURCES files... [USES layers...] [HIDES layers...])
#
# Makes the library meniscus_NAME from the current folder. Its headers are reachable, as
# "FOLDER/header.h", only through a link that its users inherit, so an include of a layer that
# was not named in USES does not compile. A layer in HIDES is used, but not handed on.
function(meniscus_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;HIDES")
  set(root ${PROJECT_BINARY_DIR}/layers/${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)

  if(arg_SOURCES)
    add_library(meniscus_${name} STATIC ${arg_SOURCES})
    # All of its code goes into the shared library, and not only what other layers call.
    target_link_libraries(meniscus_library PRIVATE $<TARGET_OBJECTS:meniscus_${name}> meniscus_${name})
    set_target_properties(meniscus_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    set(scope PUBLIC)
  else()
    add_library(meniscus_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(meniscus_${name} ${scope} ${root} ${PROJECT_SOURCE_DIR}/include)

  foreach(layer IN LISTS arg_USES)
    if(NOT TARGET meniscus_${layer})
      message(FATAL_ERROR "Layer ${name} cannot use ${layer}, which does not come before it")
    endif()
    target_link_libraries(meniscus_${name} ${scope} meniscus_${layer})
  endforeach()
  foreach(layer IN LISTS arg_HIDES)
    target_link_libraries(meniscus_${name} PRIVATE meniscus_${layer})
  endforeach()
endfunction()
