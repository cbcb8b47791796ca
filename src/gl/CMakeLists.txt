pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
find_program(GLAD glad REQUIRED)

# Without --reproducible glad would download the specification.
set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
    COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.3 --extensions=GL_ARB_buffer_storage
            --out-path ${glad_folder} c
    COMMENT "Generating the OpenGL loader"
    VERBATIM)
add_library(glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include)

plume_module(gl)
target_link_libraries(plume_gl PUBLIC plume_core glad PRIVATE PkgConfig::egl)
