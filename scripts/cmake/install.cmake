# What `cmake --install` and the .deb hold. The program prints its own man page, completions and schema.
set(printed ${PROJECT_BINARY_DIR}/printed)
add_custom_command(
    OUTPUT ${printed}/plume.1.gz ${printed}/plume ${printed}/_plume ${printed}/plume.schema.json
    COMMAND ${CMAKE_COMMAND} -E make_directory ${printed}
    COMMAND plume manual > ${printed}/plume.1
    COMMAND gzip -9nf ${printed}/plume.1
    COMMAND plume completion bash > ${printed}/plume
    COMMAND plume completion zsh > ${printed}/_plume
    COMMAND plume schema > ${printed}/plume.schema.json
    DEPENDS plume
    COMMENT "Printing the man page, the completions and the schema")
add_custom_target(installable ALL DEPENDS ${printed}/plume.1.gz)

install(TARGETS plume)
install(PROGRAMS scripts/plume-farm TYPE BIN)
install(FILES ${printed}/plume.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${printed}/plume DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${printed}/_plume DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${printed}/plume.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/plume)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The licence of the font that is built in.
install(FILES /usr/share/doc/fonts-inter/copyright TYPE DOC RENAME copyright-inter OPTIONAL)
install(DIRECTORY docs assets TYPE DOC FILES_MATCHING REGEX "\\.(md|jpg|png|webp)$")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Plume maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "command-line particle renderer")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Plume turns a JSON scene of fire, smoke, weather or plants into video, images\nor flipbooks. It needs no display and no GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
pkg_get_variable(avfilter_folder libavfilter libdir)
file(REAL_PATH ${avfilter_folder}/libavfilter.so avfilter_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "\\1" avfilter_major ${avfilter_file})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libavfilter${avfilter_major}, ${PLUME_OPENVDB_PACKAGE}, libegl-mesa0, libgl1-mesa-dri")
if(PLUME_PREVIEW)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libgl1")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-inter)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS parallel)
include(CPack)
