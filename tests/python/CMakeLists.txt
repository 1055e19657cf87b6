add_test(NAME python.Module COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/module_test.py --verbose)
set_tests_properties(python.Module PROPERTIES
                     ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MENISCUS_PROGRAM=$<TARGET_FILE:meniscus_cli>")
