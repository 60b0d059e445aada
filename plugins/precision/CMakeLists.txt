# How finely each position of a scene must be kept. It has no node, and offers an interface to other plugins.
scenepress_add_plugin(precision plugin.cpp arrangements.cpp box_tree.cpp candidates.cpp contact.cpp detail.cpp directions.cpp
    exposure.cpp gauge.cpp grid.cpp islands.cpp landmarks.cpp plan.cpp refiner.cpp seams.cpp search.cpp shape.cpp surfaces.cpp survey.cpp)
scenepress_use_highway(precision-plugin)
target_compile_definitions(precision-plugin PRIVATE HWY_DISABLE_PCLMUL_AES)
target_compile_options(precision-plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
