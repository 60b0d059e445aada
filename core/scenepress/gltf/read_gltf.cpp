#include "scenepress/gltf/check_document.hpp"
#include "scenepress/gltf/coded_bytes.hpp"
#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/gltf.hpp"
#include "scenepress/gltf/other_data.hpp"
#include "scenepress/gltf/streamed_scene.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/document.hpp"

namespace scenepress {
namespace {

using namespace gltf;

Scene read_file(InputFiles& files, const TypeRegistry& types, const Codecs* codecs, const NoteSink& note,
                PartSources* sources = nullptr) {
    const Buffer file = files.open();
    return located([&] { return to_text(files.path()); },
                   [&] {
                       const Container container = split_container(file);
                       json::value root = read_document(container, codecs);
                       check_document(root);
                       const StorageExtensions storage(root, codecs);
                       storage.accept(root.get_object());

                       const Source source(root.get_object(), container.binary, files, storage);
                       const GeometryReader geometry(root, source);
                       std::vector<Buffer> views = keep_other_data(root, source, geometry, files, note);

                       Scene scene(std::make_shared<const Document>(std::move(root.get_object())));
                       scene.views = std::move(views);
                       scene.primitives = geometry.read(*scene.document, types, note, sources);
                       return scene;
                   });
}

/// The same source, whose errors name the file and the primitive, and which fails once the files have
/// changed.
PartSource guarded(PartSource source, const std::shared_ptr<const InputFiles>& files,
                   const std::string& label) {
    source.read = [read = std::move(source.read), files,
                   place = to_text(files->path()) + ": " + label](size_t part) {
        try {
            Primitive primitive = located([&] { return place; }, [&] { return read(part); });
            files->check_unchanged();
            return primitive;
        } catch (const Error&) {
            files->check_unchanged(); // the better reason
            throw;
        }
    };
    return source;
}

} // namespace

StreamedScene open_gltf(const std::filesystem::path& file, const TypesAndCodecs& types) {
    const auto files = std::make_shared<InputFiles>(file);
    PartSources sources;
    Scene scene = read_file(*files, types, types.codecs, {}, &sources);
    for (size_t i = 0; i < sources.size(); ++i) {
        if (sources[i]) {
            sources[i] = std::make_shared<PartSource>(guarded(*sources[i], files, scene.document->label(i)));
        }
    }
    if (std::ranges::count(sources, nullptr) == std::ssize(sources)) {
        sources.clear();
    }
    return {std::move(scene), std::move(sources)};
}

Scene read_gltf(InputFiles& files, const TypesAndCodecs& types, const NoteSink& note) {
    return read_file(files, types, types.codecs, note);
}

Scene read_gltf(InputFiles& files, const TypeRegistry& types, const NoteSink& note) {
    return read_file(files, types, nullptr, note);
}

} // namespace scenepress
