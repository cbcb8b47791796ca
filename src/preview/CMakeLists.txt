find_package(nlohmann_json REQUIRED)
pkg_check_modules(window REQUIRED IMPORTED_TARGET glfw3 imgui freetype2 fontconfig)

plume_module(preview)
target_link_libraries(plume_preview PUBLIC plume_job PRIVATE PkgConfig::window nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
plume_embed(plume_preview embedded_thumbnails ${PROJECT_SOURCE_DIR}/assets/library/*.jpg)
target_compile_definitions(plume_preview PRIVATE IMGUI_DEFINE_MATH_OPERATORS)
target_compile_options(plume_preview PRIVATE -O1)  # quicker to compile, and the heavy work is done by other modules
# GCC 14 rejects headers that were precompiled at another level.
plume_precompile(preview_headers)
target_compile_options(preview_headers PRIVATE -O1)
target_precompile_headers(plume_preview REUSE_FROM preview_headers)

if(TARGET preview_tests)
    target_compile_definitions(preview_tests PRIVATE PLUME_PROGRAM="$<TARGET_FILE:plume>")
endif()
