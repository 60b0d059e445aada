cmake_minimum_required(VERSION 3.21)
project(engine LANGUAGES CXX)

# engine.cpp needs only scenepress::gpu. The rest is for main.cpp, to read a file, compile GLSL and save a picture.
find_package(scenepress REQUIRED COMPONENTS compiler)

add_executable(engine engine.cpp main.cpp)
target_link_libraries(engine PRIVATE scenepress::compiler)
scenepress_embed(engine engine.frag engine.mesh engine.vert engine.glsl)
