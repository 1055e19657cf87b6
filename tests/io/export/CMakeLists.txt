meniscus_test(export SOURCES attribute_test.cpp surface_mesh_test.cpp LINKS meniscus_export)

# Debian's Python, because that is the one which has Debian's readers.
add_test(NAME export.ReadBackByOtherPrograms
         COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/read_back.py --verbose)
set_tests_properties(export.ReadBackByOtherPrograms PROPERTIES
                     ENVIRONMENT "MENISCUS_PROGRAM=$<TARGET_FILE:meniscus_cli>;MENISCUS_VDB=$<TARGET_EXISTS:meniscus_vdb>")
