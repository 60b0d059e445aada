#include "scenepress/host/scene_files.hpp"

#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/json.hpp"
#include "scenepress/host/format_plugins.hpp"
#include "scenepress/host/handles.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/error.hpp"
#include "scenepress/scene/levels.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/status.hpp"

namespace scenepress {

namespace {

Scene read_other_format(NodeCall& call, InputFiles& files, const std::filesystem::path& path) {
    const std::string extension = lower_case(to_text(path.extension())).erase(0, 1);
    const sp_reader* reader = call.registry().find_reader(extension);
    if (!reader) {
        throw Error(extension.empty() ? "its name has no extension to tell its format by"
                                      : "no plugin reads ." + extension + " files");
    }
    sp_scene* result = nullptr;
    const sp_status status = reader->read(reader->user, lend<sp_call>(call), lend<sp_source>(files), &result);
    call.take_misuse(); // a reader asks for the parameters of `import`, whichever node reads
    check(status);
    if (!result) {
        throw Error("the reader `" + std::string(reader->name) + "` made no scene");
    }
    Scene scene = take_scene(result);
    parallel_each(scene.primitives.size(), [&](size_t index) {
        located([&] { return scene.document->label(index); }, [&] { validate(*scene.primitives[index]); });
    });
    return scene;
}

WriteOptions find_options(const FormatPlugins& formats, const std::string& dialect,
                          const std::string& codec) {
    WriteOptions options;
    if (dialect != SP_OWN_DIALECT) {
        options.dialect = formats.find_dialect(dialect);
        if (!options.dialect) {
            throw Error("there is no dialect named `" + dialect + "`");
        }
    }
    if (codec != SP_NO_CODEC) {
        options.codec = formats.find_codec(codec);
        if (!options.codec || !options.codec->encode) {
            throw Error("no plugin encodes with a codec named `" + codec + "`");
        }
    }
    if (options.dialect && options.codec) {
        throw Error("the dialect `" + dialect + "` cannot hold the codec `" + codec + "`");
    }
    return options;
}

/// Only our own dialect of glTF can tell levels of detail apart.
Scene with_finest_levels(NodeCall& call, Scene scene, const WriteOptions& options) {
    for (size_t i = 0; i < scene.primitives.size(); ++i) {
        const Primitive& primitive = *scene.primitives[i];
        if (hierarchy_of(primitive).empty()) {
            continue;
        }
        if (options.dialect && primitive.find(SP_CLUSTERS)) {
            throw Error(scene.document->label(i) +
                        ": the dialect cannot hold levels of detail; put `cut` before the encoders");
        }
        scene.primitives[i] = std::make_shared<const Primitive>(finest_level(primitive));
        call.warn("primitives written as their finest level, since the format has no levels of detail", 1);
    }
    return scene;
}

void write_other_format(NodeCall& call, const Scene& scene, const std::filesystem::path& path,
                        const WriteOptions& options) {
    const sp_writer* writer = call.registry().formats().find_writer(path);
    if (!writer) {
        throw Error("an output's name must end in .glb or .gltf, unless a plugin writes its format");
    }
    if (options.dialect || options.codec) {
        throw Error("only .glb and .gltf files have a dialect or a codec");
    }
    check(writer->write(writer->user, lend<sp_call>(call), lend<sp_scene>(scene), to_text(path).c_str()));
    const std::filesystem::path written = call.outputs().temporary_of(path);
    if (written == path) {
        throw Error("the writer `" + std::string(writer->name) + "` did not write it");
    }
    call.scene_written(std::filesystem::file_size(written));
}

} // namespace

Scene read_scene(NodeCall& call, const std::filesystem::path& path, const std::filesystem::path& root) {
    InputFiles& files = call.add_input(path, root);
    Scene scene;
    if (is_gltf(path)) {
        scene = read_gltf(files, call.registry().types(),
                          [&](std::string_view text, uint64_t count) { call.note(text, count); });
    } else {
        files.open(); // so that a missing file is reported as such
        scene = located([&] { return to_text(path); }, [&] { return read_other_format(call, files, path); });
    }
    call.outputs().protect(files.opened());
    return scene;
}

void write_scene(NodeCall& call, const Scene& scene, const std::filesystem::path& path, const char* dialect,
                 const char* codec) {
    const gltf::json::object* chosen = gltf::find_extension(scene.document->json(), SP_CODEC_EXTENSION);
    std::string id = codec ? codec : SP_NO_CODEC;
    if (chosen && id == SP_NO_CODEC && is_gltf(path)) {
        id = gltf::text_at(*chosen, "codec");
    }
    WriteOptions options = find_options(call.registry().formats(), dialect ? dialect : SP_OWN_DIALECT, id);
    if (chosen && id == gltf::text_at(*chosen, "codec")) {
        options.settings = gltf::text_at(*chosen, "settings");
        options.codes_document = !chosen->contains("document") || gltf::flag_at(*chosen, "document");
    }
    if (is_gltf(path)) {
        call.scene_written(write_gltf(options.dialect ? with_finest_levels(call, scene, options) : scene,
                                      path, call.outputs(), options));
    } else {
        located([&] { return to_text(path); },
                [&] { write_other_format(call, with_finest_levels(call, scene, options), path, options); });
    }
}

} // namespace scenepress
