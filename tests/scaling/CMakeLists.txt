# The program with a stand-in for the thread pool. `scripts/bench scaling` runs it.
add_library(parallel_profile OBJECT parallel_profile.cpp)
target_link_libraries(parallel_profile PRIVATE plume_core)
add_executable(plume-scaling EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/cli/main.cpp)
target_link_libraries(plume-scaling PRIVATE parallel_profile plume_cli)
set_target_properties(plume-scaling PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
