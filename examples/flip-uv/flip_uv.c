/* A pass in plain C, on the ABI alone. */
#include <scenepress/abi.h>

#include <string.h>

static const sp_host* host;

static sp_status flip(sp_primitive* primitive, const char* name) {
    uint32_t components = 0;
    sp_buffer* input = host->read_floats(primitive, name, &components);
    if (!input) {
        return SP_FAILED;
    }
    const sp_bytes bytes = host->buffer_bytes(input);
    void* memory = NULL;
    sp_buffer* output = host->buffer_create(bytes.size, &memory);
    sp_status status = SP_FAILED;
    if (output) {
        const float* from = bytes.data;
        float* to = memory;
        const size_t floats = bytes.size / sizeof(float);
        for (size_t i = 0; i < floats; ++i) {
            to[i] = i % components == 1 ? 1 - from[i] : from[i];
        }
        const sp_stream stream = {.struct_size = sizeof(stream),
                                  .name = name,
                                  .type = SP_PLAIN,
                                  .params = {{SP_FLOAT, components, 0, 1}},
                                  .count = floats / components,
                                  .buffer = output};
        status = host->stream_set(primitive, &stream);
        host->buffer_release(output);
    }
    host->buffer_release(input);
    return status;
}

static sp_status run(void* user, sp_call* call, const void* prepared, const sp_scene* scene, size_t index,
                     sp_primitive* primitive) {
    (void)user, (void)prepared, (void)scene, (void)index;
    const char* name = host->param_text(call, "attribute", 0);
    sp_primitive_info info = {.struct_size = sizeof(info)};
    if (host->primitive_info(primitive, &info) != SP_OK) {
        return SP_FAILED;
    }
    for (size_t i = 0; i < info.stream_count; ++i) {
        sp_stream stream = {.struct_size = sizeof(stream)};
        if (host->stream_get(primitive, i, &stream) != SP_OK) {
            return SP_FAILED;
        }
        if (strcmp(stream.name, name) == 0) {
            host->note(call, "UVs flipped", stream.count);
            return flip(primitive, name);
        }
    }
    return SP_OK;
}

static const sp_param params[] = {
    {.name = "attribute", .kind = SP_PARAM_TEXT, .default_value = "TEXCOORD_0", .doc = "The UV set."}};

static const sp_node node = {.struct_size = sizeof(node),
                             .name = "flip-uv",
                             .doc = "Replaces V by 1 - V.",
                             .params = params,
                             .param_count = 1,
                             .flags = SP_NODE_KEEPS_POSITIONS,
                             .min_inputs = 1,
                             .max_inputs = 1,
                             .forbids = "half-uv,packed",
                             .run_primitive = run};

static sp_status init(const sp_host* table, sp_registrar* registrar) {
    host = table;
    return host->add_node(registrar, &node);
}

SP_PLUGIN_ENTRY = {SP_ABI_VERSION, sizeof(sp_plugin), init};
