cmake_minimum_required(VERSION 3.21)
project(paint-normals LANGUAGES CXX)

find_package(scenepress REQUIRED COMPONENTS sdk)
scenepress_add_plugin(paint-normals paint_normals.cpp)
