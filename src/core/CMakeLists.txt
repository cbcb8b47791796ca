find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

plume_module(core)
target_link_libraries(plume_core PUBLIC fmt::fmt glm::glm hwy::hwy Threads::Threads PRIVATE TBB::tbb)
# Each instruction set compiles every kernel again, and each release of Highway adds some, so those to keep are listed.
# SVE cannot be among them: its vectors have no operators, and cannot be members of a struct.
# The scalar target is built even where NEON is the baseline. It stands in for Highway's emulated vectors, which take
# minutes a file to compile.
target_compile_definitions(plume_core PUBLIC
    "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_BASELINE_NEON|HWY_SCALAR))"
    HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1 PLUME_VERSION="${PROJECT_VERSION}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    # Every arm64 CPU has NEON. Told that it cannot detect features, Highway 1.0 does not also ask for AES through a
    # target attribute, which implicit constructors lack, so that GCC could not inline a vector's into them.
    target_compile_definitions(plume_core PUBLIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
