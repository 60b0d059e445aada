#include "bytes.hpp"
#include "primitive.hpp"

#include <scenepress/sdk/codecs.hpp>
#include <scenepress/sdk/draft.hpp>

namespace {

using namespace sp::supercompress;

void encode_with(std::string_view settings, const sp::PrimitiveView& primitive, std::span<sp::Buffer> coded) {
    encode_primitive(primitive, settings == "fast" ? Effort::fast : Effort::normal, coded);
}

sp::Buffer encode_bytes(ByteSpan bytes, size_t stride) {
    const size_t chunk_size = chunk_size_for(stride);
    std::vector<Bytes> chunks((bytes.size() + chunk_size - 1) / chunk_size);
    sp::parallel_for(bytes.size(), chunk_size, [&](size_t begin, size_t end) {
        chunks[begin / chunk_size] = encode_chunk(bytes.subspan(begin, end - begin), stride);
    });
    Bytes all;
    for (const Bytes& chunk : chunks) {
        all.insert(all.end(), chunk.begin(), chunk.end());
    }
    return sp::Buffer::copy_of(all);
}

/// The work is done when the scene is written, so nodes that come later cannot make it stale.
std::optional<sp::Scene> run(const sp::Call& call, std::span<const sp::SceneView> inputs) {
    const std::string choice = "/extensions/" SP_CODEC_EXTENSION;
    sp::Draft draft(inputs[0]);
    draft.set_text(choice + "/codec", codec_id);
    draft.set_text(choice + "/settings", call.text("effort"));
    draft.set_json(choice + "/document", call.flag("json") ? "true" : "false");
    return draft.finish();
}

} // namespace

SCENEPRESS_PLUGIN(plugin) {
    sp::add(plugin, sp::Codec{.id = codec_id, .encode_with = encode_with, .encode_bytes = encode_bytes});
    plugin.add(sp::Node{
        .name = "supercompress",
        .doc = "Has `export` code all but the images, without loss, for the smallest file. Reading gives "
               "back the same clusters.",
        .params = {sp::choice("effort", "normal", "fast,normal",
                              "`fast` writes and reads more quickly, and gives a larger file."),
                   sp::flag(
                       "json", "true",
                       "Codes the JSON of a .glb file too. Other glTF loaders can then not list the scene.")},
        .flags = SP_NODE_WHOLE_SCENE,
        .run_scene = run,
    });
}
