pkg_check_modules(libav REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)
pkg_check_modules(libavfilter REQUIRED libavfilter) # for its headers: libav/filter_graph.cpp loads it at run time
pkg_check_modules(libwebp REQUIRED IMPORTED_TARGET libwebp libwebpmux)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(gltf REQUIRED IMPORTED_TARGET tinygltf draco)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
# OpenEXR's CMake package complains of Python bindings that Debian does not install. Its pkg-config file adds -pthread,
# with which GCC rejects the precompiled header, so that is dropped.
pkg_check_modules(openexr REQUIRED IMPORTED_TARGET OpenEXR)
set_target_properties(PkgConfig::openexr PROPERTIES INTERFACE_COMPILE_OPTIONS "")
find_path(STB_FOLDER stb_image_write.h PATH_SUFFIXES stb REQUIRED)

plume_module(media)
target_include_directories(plume_media SYSTEM PRIVATE ${STB_FOLDER} ${libavfilter_INCLUDE_DIRS})
target_link_libraries(plume_media PUBLIC plume_geometry
                      PRIVATE PkgConfig::libav PkgConfig::libdeflate PkgConfig::libwebp PkgConfig::openexr PkgConfig::gltf
                              meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# At -O2 GCC leaves stb's row filter unvectorised.
set_source_files_properties(image/png.cpp PROPERTIES COMPILE_OPTIONS -O3)
