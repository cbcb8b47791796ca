cmake_minimum_required(VERSION 3.22)
project(plume VERSION 0.2.0 LANGUAGES C CXX)

option(PLUME_TESTS "Build the tests" ON)
option(PLUME_PREVIEW "Build the preview window, which needs GLFW, Dear ImGui and Fontconfig" ON)
option(PLUME_SIMULATION_ONLY "Build only core, geometry and sim, which need few libraries, and no program" OFF)
option(PLUME_SANITIZE "Build with ASan and UBSan, and offer the fuzzers; needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and the scan preprocesses every file once more
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")  # without NDEBUG: a bug asserts in every build

# A fused multiply-add rounds once where two operations round twice, so contraction would make the
# particles depend on the instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno
                    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-psabi;-Wno-missing-field-initializers>")

# GCC would copy a struct of SIMD vectors 16 bytes at a time, and the wider loads after that stall on store forwarding.
# Each function still keeps to its own instruction set.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mmove-max=512 PLUME_HAS_MOVE_MAX)
if(PLUME_HAS_MOVE_MAX)
    add_compile_options(-mmove-max=512 -mstore-max=512)
endif()

if(PLUME_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -gline-tables-only)
    add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
include(scripts/cmake/precompiled.cmake)

include(scripts/cmake/modules.cmake)
include(scripts/cmake/embed.cmake)

if(PLUME_TESTS)
    enable_testing()
    find_package(GTest REQUIRED)
    add_subdirectory(tests/support)
endif()

foreach(module core geometry sim)
    add_subdirectory(src/${module})
endforeach()
if(PLUME_SIMULATION_ONLY)
    return()
endif()

find_package(PkgConfig REQUIRED)
foreach(module stage splat raster gl render media scene job)
    add_subdirectory(src/${module})
endforeach()
if(PLUME_PREVIEW)
    add_subdirectory(src/preview)
endif()
add_subdirectory(src/cli)
if(PLUME_TESTS)
    add_subdirectory(tests/fuzz)
    add_subdirectory(tests/scaling)
endif()

include(scripts/cmake/install.cmake)
