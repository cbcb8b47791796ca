plume_module(job)
target_link_libraries(plume_job PUBLIC plume_scene plume_gl plume_media)
