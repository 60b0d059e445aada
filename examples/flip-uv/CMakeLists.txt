cmake_minimum_required(VERSION 3.21)
project(flip-uv LANGUAGES C)

find_package(scenepress REQUIRED COMPONENTS sdk)
scenepress_add_plugin(flip-uv flip_uv.c)
