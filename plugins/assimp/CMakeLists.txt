option(SCENEPRESS_ASSIMP "Read OBJ, FBX and other formats through Assimp" ON)
if(NOT SCENEPRESS_ASSIMP)
    return()
endif()

find_package(assimp 6 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# The host loads this folder only when it meets a file that is not glTF.
string(APPEND SCENEPRESS_PLUGIN_OUTPUT_DIRECTORY "/readers")
scenepress_add_plugin(assimp
    animations.cpp bitmaps.cpp convert.cpp exact_positions.cpp files.cpp geometry.cpp isolation.cpp materials.cpp
    meshes.cpp mtl.cpp nodes.cpp origin.cpp plugin.cpp ply.cpp ply_faces.cpp ply_header.cpp stl.cpp text_files.cpp
    textures.cpp units.cpp warnings.cpp)
target_link_libraries(assimp-plugin PRIVATE assimp::assimp Boost::json scenepress::image ZLIB::ZLIB)

# Only the geometry is worth optimising hard; the rest is JSON, which is slow to compile.
set_source_files_properties(animations.cpp convert.cpp isolation.cpp materials.cpp meshes.cpp nodes.cpp
    PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
