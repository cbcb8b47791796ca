find_package(meshoptimizer REQUIRED)

plume_module(render)
plume_embed(plume_render shader_files ${PROJECT_SOURCE_DIR}/shaders/*)
target_link_libraries(plume_render PUBLIC plume_raster plume_gl PRIVATE meshoptimizer::meshoptimizer)

# The CPU back end compiles these shaders as C++.
file(GLOB portable_shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
set(translator ${PROJECT_SOURCE_DIR}/scripts/glsl-to-simd)
foreach(name world blur_kernel world_blur mesh post)
    set(members ${PROJECT_BINARY_DIR}/generated/shaders/${name}.inc)
    add_custom_command(
        OUTPUT ${members}
        COMMAND ${translator} ${PROJECT_SOURCE_DIR}/shaders/${name}.glsl ${members}
        DEPENDS ${translator} ${portable_shaders}
        VERBATIM)
    list(APPEND translated_shaders ${members})
endforeach()
add_custom_target(simd_shaders DEPENDS ${translated_shaders})
add_dependencies(plume_render simd_shaders)
target_include_directories(plume_render PRIVATE ${PROJECT_BINARY_DIR}/generated)

if(TARGET render_tests)
    target_link_libraries(render_tests PRIVATE plume_scene)
endif()
