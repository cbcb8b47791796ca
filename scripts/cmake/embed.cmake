# plume_embed(TARGET FUNCTION PATTERN...): compiles the matching files into TARGET, where
# `std::span<const EmbeddedFile> plume::FUNCTION()` lists them, sorted by file name. In place of the
# patterns it takes the name of one program to build.
# The build runs this same file as a script to write that source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(plume_embed target function)
        if(TARGET "${ARGN}")
            set(files $<TARGET_FILE:${ARGN}>)
        else()
            file(GLOB files CONFIGURE_DEPENDS ${ARGN})
        endif()
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
        add_custom_command(
            OUTPUT ${source}
            COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${files}" -DSOURCE=${source}
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        target_sources(${target} PRIVATE ${source})
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endfunction()
    return()
endif()

set(rows "")
foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND rows "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
list(LENGTH FILES count)
file(WRITE ${SOURCE} "#include <array>
#include \"core/embedded.h\"
namespace plume {
std::span<const EmbeddedFile> ${FUNCTION}() {
    static constexpr std::array<EmbeddedFile, ${count}> files{{\n${rows}    }};
    return files;
}
}  // namespace plume
")
