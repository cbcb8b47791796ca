plume_module(stage)
target_link_libraries(plume_stage PUBLIC plume_sim)
