scenepress_add_plugin(cut node.cpp cuts.cpp msft_lod.cpp)
