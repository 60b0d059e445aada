find_package(Boost CONFIG REQUIRED COMPONENTS nowide)
find_package(Vulkan 1.3 REQUIRED)

# The stages that GPU geometry holds. The renderer holds the others.
set(stages "${PROJECT_SOURCE_DIR}/shaders/scenepress/stages")
set(gpu_stages boxes.comp choose.comp common.glsl compact.comp cull.comp culling.glsl draw.task expand.glsl
    frame.glsl indexed.glsl lanes.glsl launch.comp levels.glsl lists.glsl payload.glsl position.glsl pyramid.comp
    records.glsl spread.comp storage.glsl streams.glsl tasks.glsl walk.comp)
list(TRANSFORM gpu_stages PREPEND "${stages}/")

# Both libraries' headers are included as scenepress/runtime/NAME.hpp.
add_subdirectory(gpu)
add_subdirectory(renderer)

add_subdirectory(conformance)
add_subdirectory(view)
add_subdirectory(examples/butterflies)
