# shaderc installs no CMake package, and FindVulkan knows only its static library.
find_library(shaderc_LIBRARY NAMES shaderc shaderc_shared)
find_path(shaderc_INCLUDE_DIR shaderc/shaderc.hpp)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(shaderc REQUIRED_VARS shaderc_LIBRARY shaderc_INCLUDE_DIR)

if(shaderc_FOUND AND NOT TARGET shaderc::shaderc)
    add_library(shaderc::shaderc UNKNOWN IMPORTED)
    set_target_properties(shaderc::shaderc PROPERTIES
        IMPORTED_LOCATION "${shaderc_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${shaderc_INCLUDE_DIR}")
endif()
