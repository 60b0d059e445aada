# The install tree and its CMake package. Programs find the rest relative to themselves, so the folder names
# are fixed and the tree can move.
include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/scenepress)
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

# Installs programs or plugins. They look for libraries in the tree first, and then where the build found them.
function(scenepress_install_binaries folder)
    file(RELATIVE_PATH to_libraries "/${folder}" /lib)
    # Otherwise CMake pads the build's search path with empty entries, which mean the working directory.
    set_target_properties(${ARGN} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
        INSTALL_RPATH "${origin}/${to_libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${ARGN} RUNTIME_DEPENDENCY_SET libraries ${export} DESTINATION "${folder}")
endfunction()

function(scenepress_install_libraries component)
    foreach(name IN LISTS ARGN)
        set_target_properties(scenepress_${name} PROPERTIES EXPORT_NAME ${name})
        install(TARGETS scenepress_${name} EXPORT ${component} DESTINATION lib INCLUDES DESTINATION include)
    endforeach()
    install(EXPORT ${component} NAMESPACE scenepress:: DESTINATION ${package_dir})
    export(EXPORT ${component} NAMESPACE scenepress:: FILE "${PROJECT_BINARY_DIR}/${package_dir}/${component}.cmake")
endfunction()

get_property(plugins GLOBAL PROPERTY SCENEPRESS_PLUGINS)
foreach(plugin IN LISTS plugins)
    get_target_property(folder ${plugin} LIBRARY_OUTPUT_DIRECTORY)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_BINARY_DIR}")
    scenepress_install_binaries("${folder}" ${plugin})
endforeach()
scenepress_install_binaries(lib/scenepress/modules images-module)
if(TARGET scenepress-assimp)
    scenepress_install_binaries(lib/scenepress/readers scenepress-assimp)
endif()

set(export EXPORT sdk)
foreach(program IN ITEMS scenepress scenepress-view scenepress-window scenepress-conformance)
    if(TARGET ${program})
        string(REGEX REPLACE "^scenepress-" "" name ${program})
        string(REPLACE scenepress cli name ${name})
        set_target_properties(${program} PROPERTIES EXPORT_NAME ${name})
        scenepress_install_binaries(bin ${program})
    endif()
endforeach()

target_include_directories(scenepress_sdk INTERFACE $<INSTALL_INTERFACE:share/scenepress/shaders>)
scenepress_install_libraries(sdk sdk)
include(cmake/install_decode.cmake)
scenepress_install_libraries(scene scene gltf host types)
scenepress_install_libraries(core core)
set(header_folders core/sdk/scenepress core/scenepress)
if(TARGET scenepress_runtime)
    scenepress_install_libraries(gpu gpu)
    scenepress_install_libraries(gpu_compiler gpu_compiler)
    scenepress_install_libraries(runtime runtime image)
    scenepress_install_libraries(compiler compiler)
    list(APPEND header_folders runtime/gpu/scenepress runtime/renderer/scenepress)
endif()

install(DIRECTORY ${header_folders} DESTINATION include FILES_MATCHING PATTERN *.h PATTERN *.hpp PATTERN module EXCLUDE
    REGEX scene/view.hpp EXCLUDE)
install(DIRECTORY shaders examples DESTINATION share/scenepress PATTERN build EXCLUDE PATTERN demo EXCLUDE)

configure_package_config_file(cmake/scenepress-config.cmake.in ${package_dir}/scenepress-config.cmake
    INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${package_dir}/scenepress-config-version.cmake COMPATIBILITY SameMinorVersion)
foreach(name IN ITEMS plugin asset Findshaderc)
    configure_file(cmake/${name}.cmake ${package_dir}/${name}.cmake COPYONLY)
endforeach()
foreach(name IN ITEMS scenepress-config scenepress-config-version plugin asset Findshaderc)
    install(FILES "${PROJECT_BINARY_DIR}/${package_dir}/${name}.cmake" DESTINATION ${package_dir})
endforeach()

include(cmake/archive.cmake)
