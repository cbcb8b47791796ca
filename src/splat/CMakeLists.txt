plume_module(splat)
target_link_libraries(plume_splat PUBLIC plume_stage)
