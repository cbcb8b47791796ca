# plume_module(NAME): the library plume_NAME from the sources of the calling folder, and the test
# program NAME_tests from tests/NAME.
function(plume_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(plume_${name} STATIC ${sources})
    target_include_directories(plume_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_precompile_headers(plume_${name} REUSE_FROM module_headers)
    if(PLUME_SANITIZE AND name MATCHES "job|preview|cli")  # SIMD kernels cannot share a unit
        set_target_properties(plume_${name} PROPERTIES UNITY_BUILD ON)
    endif()

    file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
    if(PLUME_TESTS AND tests)
        add_executable(${name}_tests ${tests})
        target_link_libraries(${name}_tests PRIVATE plume_${name} test_support)
        target_compile_options(${name}_tests PRIVATE -O1)  # halves the time to compile them
        if(PLUME_SANITIZE)  # which has no precompiled headers, and is very slow to optimise
            target_compile_options(${name}_tests PRIVATE -O0)
            set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON)
        endif()
        target_precompile_headers(${name}_tests REUSE_FROM test_headers)
        set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
        gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST)
    endif()
endfunction()
