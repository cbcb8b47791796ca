find_package(nlohmann_json REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

plume_module(scene)
plume_embed(plume_scene embedded_scenes ${PROJECT_SOURCE_DIR}/scenes/*.json)
plume_embed(plume_scene reference_preface ${CMAKE_CURRENT_SOURCE_DIR}/docgen/reference_preface.md)
target_link_libraries(plume_scene PUBLIC plume_render plume_media PRIVATE plume_job nlohmann_json::nlohmann_json PkgConfig::utf8proc)
