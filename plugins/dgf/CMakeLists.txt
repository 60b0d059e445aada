scenepress_add_plugin(dgf node.cpp block.cpp chunk.cpp culling.cpp encode.cpp grid.cpp grower.cpp layers.cpp packer.cpp
    plan.cpp seams.cpp spatial_order.cpp strip.cpp)
# Its vectors have four lanes, so it uses the baseline's instructions and needs no dispatch.
target_link_libraries(dgf-plugin PRIVATE hwy::hwy)
target_compile_definitions(dgf-plugin PRIVATE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
target_compile_options(dgf-plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
