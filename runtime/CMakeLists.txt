find_package(Boost CONFIG REQUIRED COMPONENTS nowide)
find_package(Vulkan 1.3 REQUIRED)

# scenepress_embed_shaders(TARGET FILES...) writes "shader_files.inc" for TARGET: a {name, text} pair for each file.
function(scenepress_embed_shaders target)
    scenepress_embed(${target} ${ARGN})
    list(TRANSFORM ARGN REPLACE ".*/(.*)" "{\"\\1\", std::string{\n#include \"\\1.inc\"\n}.c_str()},\n")
    list(JOIN ARGN "" table)
    file(CONFIGURE OUTPUT ${target}.embedded/shader_files.inc CONTENT "${table}")
endfunction()

# The stages that GPU geometry holds. The renderer holds the others.
set(stages "${PROJECT_SOURCE_DIR}/shaders/scenepress/stages")
set(gpu_stages boxes.comp choose.comp common.glsl compact.comp cull.comp culling.glsl draw.task expand.glsl
    frame.glsl lanes.glsl launch.comp levels.glsl lists.glsl payload.glsl pyramid.comp records.glsl spread.comp
    storage.glsl streams.glsl tasks.glsl walk.comp)
list(TRANSFORM gpu_stages PREPEND "${stages}/")

# Both libraries' headers are included as scenepress/runtime/NAME.hpp.
add_subdirectory(gpu)
add_subdirectory(renderer)

add_subdirectory(conformance)
add_subdirectory(view)
add_subdirectory(examples/butterflies)
