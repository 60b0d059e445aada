// `shaders`.
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/shaders/portable.hpp"
#include "setup.hpp"

namespace scenepress::cli {

int shaders(const Arguments& arguments) {
    const std::string output = lower_case(arguments.output);
    if (!output.ends_with(".glsl") && !output.ends_with(".hlsl")) {
        throw UsageError(arguments.output + ": the name must end in .glsl or .hlsl");
    }
    if (arguments.pipeline.empty() == arguments.inputs.empty()) {
        throw UsageError("give either scenes or --pipeline");
    }
    if (arguments.pipeline.empty() && !arguments.settings.empty()) {
        throw UsageError("--set needs --pipeline");
    }
    Registry registry;
    std::set<std::string> ids;
    if (arguments.pipeline.empty()) {
        load_plugins(registry, arguments);
    } else {
        // Nodes do not declare what they write, so it may be any type that is loaded.
        make_plan(registry, arguments);
        for (const auto& [id, type] : registry.types().all()) {
            if (std::visit([](const auto& kind) { return kind.glsl != nullptr; }, type)) {
                ids.insert(id);
            }
        }
    }
    for (const std::filesystem::path& path : to_paths(arguments.inputs)) {
        if (!is_gltf(path)) {
            throw UsageError(to_text(path) + ": give the glTF or GLB file that a pipeline made of it");
        }
        InputFiles files(path);
        for (const auto& primitive : read_gltf(files, registry.types()).primitives) {
            ids.merge(types_of(*primitive));
        }
    }
    OutputFiles files;
    write_text(files, to_path(arguments.output),
               portable_shader(registry.types(), ids,
                               output.ends_with(".hlsl") ? ShaderLanguage::hlsl : ShaderLanguage::glsl));
    files.commit();
    return 0;
}

} // namespace scenepress::cli
