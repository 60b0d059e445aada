# scenepress_share(FOLDER FILES...) puts files in share/scenepress/FOLDER, in the build tree and in an install.
function(scenepress_share folder)
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        configure_file("${path}" "${PROJECT_BINARY_DIR}/share/scenepress/${folder}/${name}" COPYONLY)
    endforeach()
    install(FILES ${ARGN} DESTINATION "share/scenepress/${folder}")
endfunction()
