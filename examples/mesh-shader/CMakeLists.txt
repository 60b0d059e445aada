cmake_minimum_required(VERSION 3.24)
project(mesh-shader LANGUAGES C CXX)

find_package(scenepress_decode REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslc)
find_package(PNG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_program(SCENEPRESS scenepress REQUIRED)

# The decoders are made once, when the engine is built.
add_custom_command(OUTPUT decoders.glsl COMMAND "${SCENEPRESS}" shaders --pipeline compact -o decoders.glsl VERBATIM)
foreach(shader IN ITEMS draw.mesh draw.frag)
    add_custom_command(OUTPUT ${shader}.spv DEPENDS ${shader} decoders.glsl VERBATIM
        COMMAND Vulkan::glslc --target-env=vulkan1.3 -I . "${CMAKE_CURRENT_SOURCE_DIR}/${shader}" -o ${shader}.spv)
endforeach()

add_executable(mesh-shader main.cpp engine.cpp ../decode/glb.c ../decode/json.c draw.mesh.spv draw.frag.spv)
target_compile_features(mesh-shader PRIVATE cxx_std_20)
target_link_libraries(mesh-shader PRIVATE scenepress::decode Vulkan::Vulkan PNG::PNG libjpeg-turbo::turbojpeg)
