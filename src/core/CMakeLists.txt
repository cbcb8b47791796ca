find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

plume_module(core)
target_link_libraries(plume_core PUBLIC fmt::fmt glm::glm hwy::hwy Threads::Threads PRIVATE TBB::tbb)
# Four instruction sets are enough, and each one more compiles every kernel again.
target_compile_definitions(plume_core PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL)"
                                             PLUME_VERSION="${PROJECT_VERSION}")
# Highway's emulated vectors take minutes a file to compile under sanitizers.
target_compile_definitions(plume_core PUBLIC $<$<BOOL:${PLUME_SANITIZE}>:HWY_BROKEN_EMU128=1>)
