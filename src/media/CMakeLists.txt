pkg_check_modules(libav REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)
pkg_check_modules(libavfilter REQUIRED libavfilter) # for its headers: libav/filter_graph.cpp loads it at run time
pkg_check_modules(libwebp REQUIRED IMPORTED_TARGET libwebp libwebpmux)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate libisal)
pkg_check_modules(gltf REQUIRED IMPORTED_TARGET tinygltf)
# Draco's pkg-config file has relative paths in Debian 13.
find_library(DRACO_LIBRARY draco REQUIRED)
find_path(DRACO_FOLDER draco/compression/decode.h REQUIRED)
pkg_check_modules(drawing REQUIRED IMPORTED_TARGET librsvg-2.0 raqm freetype2)
set_target_properties(PkgConfig::drawing PROPERTIES INTERFACE_COMPILE_OPTIONS "") # as for OpenEXR, below
find_file(PLUME_FONT Inter-Bold.otf PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES opentype/inter inter
    DOC "The font that is built in for text shapes" REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
# OpenEXR's CMake package complains of Python bindings that Debian does not install. Its pkg-config file adds -pthread,
# with which GCC rejects the precompiled header, so that is dropped.
pkg_check_modules(openexr REQUIRED IMPORTED_TARGET OpenEXR)
set_target_properties(PkgConfig::openexr PROPERTIES INTERFACE_COMPILE_OPTIONS "")
find_path(STB_FOLDER stb_image_write.h PATH_SUFFIXES stb REQUIRED)

plume_module(media)
target_include_directories(plume_media SYSTEM PRIVATE ${STB_FOLDER} ${DRACO_FOLDER} ${libavfilter_INCLUDE_DIRS})
target_link_libraries(plume_media PUBLIC plume_geometry
                      PRIVATE PkgConfig::libav PkgConfig::deflate PkgConfig::libwebp PkgConfig::openexr
                              PkgConfig::gltf ${DRACO_LIBRARY} PkgConfig::drawing
                              meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
plume_embed(plume_media embedded_font ${PLUME_FONT})

# At -O2 GCC leaves stb's row filter unvectorised.
set_source_files_properties(image/png.cpp PROPERTIES COMPILE_OPTIONS -O3)

# Only the converter links OpenVDB. It is embedded in the module, and run for each file.
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_path(OPENVDB_FOLDER openvdb/openvdb.h REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(imath REQUIRED IMPORTED_TARGET Imath)
add_executable(plume-vdb vdb/converter/main.cpp)
target_include_directories(plume-vdb PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(plume-vdb SYSTEM PRIVATE ${OPENVDB_FOLDER})
target_link_libraries(plume-vdb PRIVATE ${OPENVDB_LIBRARY} PkgConfig::imath TBB::tbb)
# A sanitizer's shadow memory would exceed the converter's own memory limit.
target_compile_options(plume-vdb PRIVATE -O1 -fno-sanitize=all)
target_link_options(plume-vdb PRIVATE -s -fno-sanitize=all)
plume_embed(plume_media embedded_vdb_converter plume-vdb)

# The package's name does not follow from the library's: it is libopenvdb10.0 in Debian 12 and libopenvdb10.0t64 in 13.
file(REAL_PATH ${OPENVDB_LIBRARY} openvdb_file)
execute_process(COMMAND dpkg-query --search ${openvdb_file} OUTPUT_VARIABLE openvdb_owner ERROR_QUIET)
string(REGEX MATCH "^[^:]+" PLUME_OPENVDB_PACKAGE "${openvdb_owner}")
if(NOT PLUME_OPENVDB_PACKAGE)
    set(PLUME_OPENVDB_PACKAGE openvdb)
endif()
set(PLUME_OPENVDB_PACKAGE ${PLUME_OPENVDB_PACKAGE} PARENT_SCOPE)
set_source_files_properties(vdb/converter_process.cpp
                            PROPERTIES COMPILE_DEFINITIONS PLUME_OPENVDB_PACKAGE="${PLUME_OPENVDB_PACKAGE}")
