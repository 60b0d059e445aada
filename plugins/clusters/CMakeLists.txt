# What the DGF and compact encoders share. It knows no host. Its vectors have four lanes, so it uses the baseline's
# instructions and needs no dispatch.
add_library(cluster_encoder STATIC chunk.cpp grower.cpp packer.cpp pieces.cpp strip.cpp)
target_link_libraries(cluster_encoder PUBLIC scenepress::sdk hwy::hwy)
target_compile_definitions(cluster_encoder PUBLIC HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
target_compile_options(cluster_encoder PUBLIC $<$<CXX_COMPILER_ID:GNU>:-O3>)
