# `cpack` makes an archive of the install and the libraries that it needs, which a plain install leaves out.
install(RUNTIME_DEPENDENCY_SET libraries
    # The C library, and what must match the machine's window system.
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so" "^lib(X|xcb|wayland)" "^(api|ext)-ms-"
    POST_EXCLUDE_REGEXES "[Ss]ystem32" "^/System/"
    LIBRARY DESTINATION lib COMPONENT libraries EXCLUDE_FROM_ALL
    RUNTIME DESTINATION bin COMPONENT libraries EXCLUDE_FROM_ALL)

# Dear ImGui may link an SDL 2 that is only a layer over SDL 3, and opens that by name as the program starts.
if(TARGET scenepress_window)
    find_package(SDL3 CONFIG QUIET)
    if(TARGET SDL3::SDL3-shared)
        install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET libraries
            LIBRARY DESTINATION lib COMPONENT libraries EXCLUDE_FROM_ALL
            RUNTIME DESTINATION bin COMPONENT libraries EXCLUDE_FROM_ALL)
    endif()
endif()

# Decoders written once for GLSL and C++ need glm's headers.
get_target_property(glm_folder glm::glm-header-only INTERFACE_INCLUDE_DIRECTORIES)
install(DIRECTORY "${glm_folder}/glm" DESTINATION include COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/forget_build_folders.cmake")
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified decode libraries)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
include(CPack)

# `cpack --config CPackGames.cmake` makes the archive for games, of the decode library and the decoders' shaders alone.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/CPackGames.cmake" @ONLY CONTENT [[
include("${CMAKE_CURRENT_LIST_DIR}/CPackConfig.cmake")
set(CPACK_COMPONENTS_ALL decode)
string(REPLACE scenepress scenepress-decode CPACK_PACKAGE_FILE_NAME "${CPACK_PACKAGE_FILE_NAME}")
]])
