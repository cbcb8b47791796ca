plume_module(job)
target_link_libraries(plume_job PUBLIC plume_scene plume_render plume_media)
