plume_room(render)
target_link_libraries(plume_render PUBLIC plume_splat)
