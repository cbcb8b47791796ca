find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

plume_module(cli)
target_link_libraries(plume_cli PUBLIC plume_job plume_scene PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
if(PLUME_PREVIEW)
    target_link_libraries(plume_cli PRIVATE plume_preview)
else()
    set_source_files_properties(commands/preview.cpp PROPERTIES COMPILE_DEFINITIONS PLUME_NO_PREVIEW)
endif()
# CLI11 is slow to compile. GCC 14 rejects headers that were precompiled at another level.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/plume)
set_source_files_properties(commands/new.cpp PROPERTIES COMPILE_DEFINITIONS PLUME_DATA_FROM_PROGRAM="${data_from_program}")

add_executable(plume main.cpp)
target_link_libraries(plume PRIVATE plume_cli)
set_target_properties(plume PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET cli_tests)
    add_dependencies(cli_tests installable)
    target_compile_definitions(cli_tests PRIVATE PLUME_PROGRAM="$<TARGET_FILE:plume>"
                                                 PLUME_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()
if(TARGET preview_tests)
    add_dependencies(preview_tests plume)
endif()
if(PLUME_SANITIZE)
    target_sources(plume PRIVATE ${PROJECT_SOURCE_DIR}/tests/sanitizer/keep_libraries_loaded.cpp)
endif()
