plume_room(sim)
target_link_libraries(plume_sim PUBLIC plume_core)
