# Parsing the libraries' headers is half of the build, so it is done once for the modules and once for the tests.
# scripts/lint goes without, which shows that each file includes what it needs.
set(common_headers <algorithm> <array> <atomic> <bit> <cmath> <filesystem> <functional> <map> <memory> <numeric>
                   <optional> <span> <string> <variant> <vector> <fmt/format.h> <glm/glm.hpp>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND common_headers <x86intrin.h>)
endif()

# plume_precompile(TARGET HEADER...): a target whose precompiled headers others reuse.
function(plume_precompile target)
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    target_link_libraries(${target} PRIVATE fmt::fmt glm::glm)
    target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
endfunction()

plume_precompile(module_headers)
