# Checks that kernels' structs have the same bytes in C++ as in SPIR-V, when the tests are built.
#
# Included, this file gives the function below. Run as a script, it turns the reflection of the shader
# SPIRV into static_asserts in OUTPUT: for every member of the arguments, of the structs in them, and of
# the elements of every buffer that they reach.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # meniscus_check_kernel_layout(TARGET NAME HEADER compile-command...)
  function(meniscus_check_kernel_layout target name header)
    if(NOT MENISCUS_TESTS)
      return()
    endif()
    find_program(SPIRV_CROSS spirv-cross REQUIRED)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name})

    # The embedded code has lost its names to the optimiser, so the kernel is compiled once more.
    add_custom_command(OUTPUT ${stem}.layout.h DEPENDS ${stem}.inc ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Reflecting kernel ${name}" VERBATIM
      COMMAND ${ARGN} -o ${stem}.spv
      COMMAND ${CMAKE_COMMAND} -DSPIRV_CROSS=${SPIRV_CROSS} -DSPIRV=${stem}.spv -DHEADER=${header}
              -DOUTPUT=${stem}.layout.h -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})

    set(checks ${target}_layouts)
    if(NOT TARGET ${checks})
      set(source ${CMAKE_CURRENT_BINARY_DIR}/${checks}.cpp)
      file(GENERATE OUTPUT ${source} CONTENT "$<JOIN:$<TARGET_PROPERTY:${checks},LAYOUT_INCLUDES>,\n>\n")
      add_library(${checks} OBJECT ${source})
      target_include_directories(${checks} PRIVATE ${PROJECT_SOURCE_DIR}
                                 $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
      add_dependencies(${checks} ${target})
    endif()
    target_sources(${checks} PRIVATE ${stem}.layout.h)
    set_property(TARGET ${checks} APPEND PROPERTY LAYOUT_INCLUDES "#include \"${stem}.layout.h\"")
  endfunction()
  return()
endif()

cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND ${SPIRV_CROSS} ${SPIRV} --reflect OUTPUT_VARIABLE reflection COMMAND_ERROR_IS_FATAL ANY)
string(JSON types GET "${reflection}" types)

function(expect quantity bytes)
  set_property(GLOBAL APPEND_STRING PROPERTY asserts
               "static_assert(${quantity} == ${bytes}, \"the layout differs in SPIR-V\");\n")
endfunction()

function(check_member struct member)
  foreach(key name type offset array_stride)
    string(JSON ${key} ERROR_VARIABLE absent GET "${member}" ${key})
  endforeach()
  expect("offsetof(${struct}, ${name})" ${offset})

  # A buffer's `at` is a pointer in C++, and an array of no length in SPIR-V.
  set(element "std::remove_pointer_t<std::remove_all_extents_t<decltype(${struct}::${name})>>")
  if(array_stride)
    expect("sizeof(std::declval<${struct}>().${name}[0])" ${array_stride})
  endif()
  if(type MATCHES "^_")
    check_struct(${type})
  elseif(type MATCHES "^[iu]?vec([234])$")
    expect("sizeof(${element})" "4 * ${CMAKE_MATCH_1}")
  elseif(type MATCHES "^mat([234])$")
    expect("sizeof(${element})" "4 * ${CMAKE_MATCH_1} * ${CMAKE_MATCH_1}")
  elseif(type MATCHES "^mat([234])x([234])$")
    expect("sizeof(${element})" "4 * ${CMAKE_MATCH_1} * ${CMAKE_MATCH_2}")
  else()
    expect("sizeof(${element})" 4)
  endif()
endfunction()

function(check_struct id)
  get_property(checked GLOBAL PROPERTY checked${id})
  if(checked)
    return()
  endif()
  set_property(GLOBAL PROPERTY checked${id} TRUE)

  string(JSON struct GET "${types}" ${id})
  string(JSON pointee ERROR_VARIABLE absent GET "${struct}" type)
  if(pointee)
    check_struct(${pointee})
    return()
  endif()
  string(JSON name GET "${struct}" name)
  string(JSON count LENGTH "${struct}" members)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON member GET "${struct}" members ${index})
    check_member(${name} "${member}")
  endforeach()
endfunction()

# main.comp pushes the address of a block that holds the arguments, and then that of the dispatch's header.
string(JSON pushed GET "${reflection}" push_constants 0 type)
string(JSON block GET "${types}" ${pushed} members 0 type)
string(JSON arguments GET "${types}" ${block} members 0 type)
string(JSON header GET "${types}" ${pushed} members 1 type)
check_struct(${arguments})
check_struct(${header})

get_property(asserts GLOBAL PROPERTY asserts)
file(WRITE ${OUTPUT} "#include \"kernel/dispatch_range.h\"\n#include \"${HEADER}\"\n"
                     "namespace meniscus {\n${asserts}}\n")
