cmake_minimum_required(VERSION 3.21)
project(ray-tracer LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS compiler)

add_executable(ray-tracer main.cpp)
target_link_libraries(ray-tracer PRIVATE scenepress::compiler)
