scenepress_add_plugin(lod node.cpp build.cpp coarsen.cpp deviation.cpp divide.cpp grouping.cpp halve.cpp nearest.cpp patch.cpp regrow.cpp
    shorten.cpp spheres.cpp)
scenepress_use_highway(lod-plugin)
target_compile_definitions(lod-plugin PRIVATE HWY_DISABLE_PCLMUL_AES)
target_compile_options(lod-plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
target_link_libraries(lod-plugin PRIVATE meshoptimizer::meshoptimizer)
