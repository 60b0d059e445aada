scenepress_add_plugin(supercompress
    node.cpp bytes.cpp cluster_source.cpp primitive.cpp repeats.cpp unit_builder.cpp unit_encoder.cpp)
scenepress_use_highway(supercompress-plugin)
