plume_module(sim)
target_link_libraries(plume_sim PUBLIC plume_geometry)
