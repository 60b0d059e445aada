# The component `decode`: the decode library, built and as a folder of source, and the decoders' shaders. It is part
# of every install, and all of the archive for games.
set(decode_package_dir lib/cmake/scenepress_decode)
set_target_properties(scenepress_decode_shared PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS scenepress_decode scenepress_decode_shared EXPORT decode
    DESTINATION lib COMPONENT decode INCLUDES DESTINATION include)
install(EXPORT decode NAMESPACE scenepress:: FILE scenepress_decode-config.cmake
    DESTINATION ${decode_package_dir} COMPONENT decode)
export(EXPORT decode NAMESPACE scenepress::
    FILE "${PROJECT_BINARY_DIR}/${decode_package_dir}/scenepress_decode-config.cmake")

set(sdk core/sdk/scenepress)
file(GLOB decoders CONFIGURE_DEPENDS shaders/scenepress/*.glsl)
install(FILES ${sdk}/decode.h ${sdk}/abi_types.h DESTINATION include/scenepress COMPONENT decode)
install(FILES ${decoders} DESTINATION share/scenepress/shaders/scenepress COMPONENT decode)

# Shaders for all built-in types, so that a game needs no program to write them.
foreach(language IN ITEMS glsl hlsl)
    set(file "${PROJECT_BINARY_DIR}/share/scenepress/shaders/decoders.${language}")
    list(APPEND generated "${file}")
    add_custom_command(OUTPUT "${file}" DEPENDS scenepress VERBATIM
        COMMAND scenepress shaders --pipeline "${PROJECT_SOURCE_DIR}/pipelines/compact.yaml" -o "${file}")
endforeach()
add_custom_target(decoder-shaders ALL DEPENDS ${generated})
add_dependencies(decoder-shaders plugins)
install(FILES ${generated} DESTINATION share/scenepress/shaders COMPONENT decode)

# The folder gets the headers that a checkout has elsewhere, and those of its two header-only libraries.
set(folder share/scenepress/decode)
get_target_property(glm_folder glm::glm-header-only INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(highway_folder hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
install(DIRECTORY core/types/ DESTINATION ${folder} COMPONENT decode REGEX "/types/(plugin|build)$" EXCLUDE)
install(DIRECTORY ${sdk} DESTINATION ${folder}/include COMPONENT decode PATTERN formats EXCLUDE)
install(FILES ${decoders} DESTINATION ${folder}/include/scenepress COMPONENT decode)
install(FILES shaders/scenepress/portable/description.glsl DESTINATION ${folder}/include/scenepress/portable
    COMPONENT decode)
install(DIRECTORY "${glm_folder}/glm" "${highway_folder}/hwy" DESTINATION ${folder}/include COMPONENT decode
    REGEX "/(glm/gt[cx]|hwy/(contrib|tests))$" EXCLUDE)
