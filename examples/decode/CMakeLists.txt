cmake_minimum_required(VERSION 3.21)
project(draw LANGUAGES C CXX) # C++ for the library's runtime

find_package(scenepress_decode REQUIRED)
add_executable(draw main.c load.c glb.c json.c)
set_target_properties(draw PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(draw PRIVATE scenepress::decode)
