plume_module(job)
target_link_libraries(plume_job PUBLIC plume_scene plume_render plume_media)
plume_embed(plume_job embedded_first_release_fields ${CMAKE_CURRENT_SOURCE_DIR}/render/first_release_fields.txt)
