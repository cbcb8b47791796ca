find_package(nlohmann_json REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

plume_module(scene)
plume_embed(plume_scene embedded_scenes ${PROJECT_SOURCE_DIR}/scenes/*.json)
plume_embed(plume_scene embedded_library ${PROJECT_SOURCE_DIR}/scenes/lib/*.json)
plume_embed(plume_scene embedded_logo ${PROJECT_SOURCE_DIR}/assets/logo.svg)
plume_embed(plume_scene reference_preface ${CMAKE_CURRENT_SOURCE_DIR}/docgen/reference_preface.md)
target_link_libraries(plume_scene PUBLIC plume_stage plume_media nlohmann_json::nlohmann_json 
    PRIVATE PkgConfig::utf8proc PkgConfig::muparser)

if(TARGET scene_tests)
    target_link_libraries(scene_tests PRIVATE plume_raster)  # random scenes are also drawn
endif()
