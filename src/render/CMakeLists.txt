find_package(meshoptimizer REQUIRED)

plume_module(render)
plume_embed(plume_render shader_files ${PROJECT_SOURCE_DIR}/shaders/*)
target_link_libraries(plume_render PUBLIC plume_raster plume_gl PRIVATE meshoptimizer::meshoptimizer)

if(TARGET render_tests)
    target_link_libraries(render_tests PRIVATE plume_scene)
endif()
