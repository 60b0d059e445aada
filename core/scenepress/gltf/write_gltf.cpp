#include "scenepress/gltf/coded_bytes.hpp"
#include "scenepress/gltf/coded_streams.hpp"
#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/extensions.hpp"
#include "scenepress/gltf/glb.hpp"
#include "scenepress/gltf/media_types.hpp"
#include "scenepress/gltf/uri.hpp"
#include "scenepress/gltf/write_geometry.hpp"
#include "scenepress/io/utf8.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/parallel.hpp"

#include <cassert>

namespace scenepress {
namespace {

using namespace gltf;
namespace fs = std::filesystem;
using SideFile = OutputFiles::SideFile;
using Pieces = std::vector<std::span<const std::byte>>;

std::span<const std::byte> bytes_of(const std::string& text) {
    return std::as_bytes(std::span(text));
}

uint64_t total_size(const Pieces& pieces) {
    uint64_t size = 0;
    for (const auto piece : pieces) {
        size += piece.size();
    }
    return size;
}

size_t view_of(const Scene& scene, const json::value& image) {
    return checked_index(integer_at(to_object(image, "images"), "bufferView"), scene.views.size(),
                         "buffer views");
}

/// The views that a .gltf file leaves out, since they hold nothing but images.
std::vector<bool> image_views(const Scene& scene) {
    const Document& document = *scene.document;
    std::vector<bool> views(scene.views.size());
    for (const json::value& image : document.list("images")) {
        views[view_of(scene, image)] = true;
    }
    for (const uint64_t view : possible_references(document.json()).views) {
        if (view < views.size()) {
            views[view] = false;
        }
    }
    return views;
}

/// The size of the elements of each of the document's views, as its accessors tell.
std::vector<size_t> element_sizes(const Scene& scene) {
    const Document& document = *scene.document;
    std::vector<size_t> sizes(scene.views.size(), 1);
    for (const json::value& value : document.list("accessors")) {
        const json::object& accessor = to_object(value, "accessors");
        if (const uint64_t view = integer_at(accessor, "bufferView", sizes.size()); view < sizes.size()) {
            sizes[view] = integer_at(to_object(document.list("bufferViews")[view], "bufferViews"),
                                     "byteStride", stored_size(accessor_format(accessor)));
        }
    }
    for (const json::value& image : document.list("images")) {
        sizes[view_of(scene, image)] = already_coded;
    }
    return sizes;
}

void write_asset(JsonText& out, const json::object& asset) {
    out.key("asset").open('{').key("version").string("2.0").members(asset, {"version"});
    if (!asset.contains("generator")) {
        out.key("generator").string("scenepress");
    }
    out.close('}');
}

void write_extension_list(JsonText& out, const Document& document, std::string_view list,
                          const std::set<std::string_view>& added) {
    json::array names(document.list(list), json::storage_ptr());
    for (const std::string_view name : added) {
        if (std::ranges::find(names, json::value(name)) == names.end()) {
            names.emplace_back(name);
        }
    }
    if (!names.empty()) {
        out.key(list).value(names);
    }
}

/// The JSON from its opening brace, with the members that speak of geometry.
JsonText write_head(const Scene& scene, const WriteOptions& options, const std::vector<bool>& left_out,
                    BufferWriter& buffer) {
    const Document& document = *scene.document;
    const std::vector<size_t> sizes =
        options.codec ? element_sizes(scene) : std::vector<size_t>(scene.views.size());
    for (size_t i = 0; i < scene.views.size(); ++i) {
        if (left_out[i]) {
            buffer.skip();
        } else {
            buffer.keep(scene.views[i], to_object(document.list("bufferViews")[i], "bufferViews"), sizes[i]);
        }
    }
    const GeometryWriter geometry(scene, options);
    JsonText meshes;
    geometry.write(meshes, buffer);
    std::set<std::string_view> extensions = geometry.extensions();
    if (buffer.finish()) {
        extensions.insert(codec_extension);
    }
    JsonText out;
    write_asset(out.open('{'), object_at(document.json(), "asset"));
    write_extension_list(out, document, "extensionsUsed", extensions);
    write_extension_list(out, document, "extensionsRequired", extensions);
    if (!meshes.text().empty()) {
        out.raw(meshes.text());
    }
    buffer.write_views(out);
    return out;
}

/// A node's choice of codec is not written.
bool chooses_codec(const json::key_value_pair& member) {
    return member.key() == "extensions" && member.value().is_object() &&
           member.value().get_object().contains(codec_extension);
}

/// A member that is written as the document has it, or a run of its items if it is a list.
struct KeptPart {
    static constexpr size_t max_items = 256;

    const json::key_value_pair* member;
    size_t first_item;

    /// With the comma before it.
    std::string text() const {
        JsonText out;
        if (first_item == 0) {
            out.key(member->key());
        }
        if (chooses_codec(*member)) {
            return "," +
                   out.open('{').members(member->value().get_object(), {codec_extension}).close('}').text();
        }
        const json::array* list = member->value().if_array();
        if (!list) {
            return "," + out.value(member->value()).text();
        }
        if (first_item == 0) {
            out.open('[');
        }
        const size_t end = std::min(first_item + max_items, list->size());
        for (size_t i = first_item; i < end; ++i) {
            out.value((*list)[i]);
        }
        return "," + (end == list->size() ? out.close(']') : out).text();
    }
};

std::vector<KeptPart> kept_parts(const Document& document) {
    constexpr std::string_view rewritten[] = {"asset",  "extensionsUsed", "extensionsRequired",
                                              "meshes", "accessors",      "bufferViews",
                                              "images", "buffers"};
    std::vector<KeptPart> parts;
    for (const auto& member : document.json()) {
        const bool only_chooses_codec = chooses_codec(member) && member.value().get_object().size() == 1;
        if (std::ranges::count(rewritten, std::string_view(member.key())) == 0 && !only_chooses_codec) {
            // glTF has no empty lists, but extras may be anything.
            const size_t items = member.value().is_array() ? member.value().get_array().size() : 1;
            for (size_t first = 0; first < items || (first == 0 && member.key() == "extras");
                 first += KeptPart::max_items) {
                parts.push_back({&member, first});
            }
        }
    }
    return parts;
}

/// All of the JSON but `images`, `buffers` and the closing brace.
class Body {
public:
    Body(const Scene& scene, const WriteOptions& options, const std::vector<bool>& left_out,
         BufferWriter& buffer) {
        const std::vector<KeptPart> parts = kept_parts(*scene.document);
        kept_.resize(parts.size());
        parallel_each(parts.size() + 1, [&](size_t task) {
            if (task == 0) {
                head_ = write_head(scene, options, left_out, buffer);
            } else {
                kept_[task - 1] = parts[task - 1].text();
            }
        });
    }

    Pieces with(const std::string& tail) const {
        Pieces pieces{bytes_of(head_.text())};
        std::ranges::transform(kept_, std::back_inserter(pieces), bytes_of);
        pieces.push_back(bytes_of(tail));
        return pieces;
    }

private:
    JsonText head_;
    std::vector<std::string> kept_;
};

/// The rest of the JSON. `uris` has the images' and then the buffer's, or nothing for a .glb file.
std::string write_tail(const Document& document, const BufferWriter& buffer,
                       std::span<const std::string> uris) {
    JsonText out;
    if (const json::array& images = document.list("images"); !images.empty()) {
        out.key("images").open('[');
        for (size_t i = 0; i < images.size(); ++i) {
            if (uris.empty()) {
                out.value(images[i]);
            } else {
                out.open('{')
                    .key("uri")
                    .string(uris[i])
                    .members(images[i].get_object(), {"bufferView"})
                    .close('}');
            }
        }
        out.close(']');
    }
    buffer.write_buffers(out, uris.empty() ? "" : uris.back());
    return out.text().empty() ? "}" : "," + out.text() + "}";
}

/// Codes a .glb file's JSON into its buffer, and returns the JSON that leads there. Empty if that saves
/// nothing, or a reader would refuse it.
std::string code_document(const Pieces& text, const Codec& codec, BufferWriter& buffer) {
    constexpr size_t longest_outline = 320;
    const Buffer coded = encode_bytes(codec, text, 1);
    if (coded.size() + codec.id.size() + longest_outline > total_size(text) ||
        total_size(text) > max_document_size(buffer.size() + coded.size())) {
        return {};
    }
    JsonText out;
    out.open('{').key("asset").open('{').key("version").string("2.0").close('}');
    for (const std::string_view list : {"extensionsUsed", "extensionsRequired"}) {
        out.key(list).open('[').string(codec_extension).close(']');
    }
    out.key("extensions").open('{').key(codec_extension).open('{').raw(buffer.add_coded(coded));
    out.key(decoded_size_key).integer(total_size(text)).close('}').close('}');
    out.key("buffers").open('[').open('{').key("byteLength").integer(buffer.size());
    return out.close('}').close(']').close('}').text();
}

uint64_t write_binary(const Scene& scene, const fs::path& path, OutputFiles& files,
                      const WriteOptions& options) {
    BufferWriter buffer(options.codec);
    const auto name = [&] { return to_text(path); };
    const Body body =
        located(name, [&] { return Body(scene, options, std::vector<bool>(scene.views.size()), buffer); });
    const std::string tail = write_tail(*scene.document, buffer, {});
    Pieces pieces = body.with(tail);
    const bool codes_document = options.codec && options.codec->encode_bytes && options.codes_document;
    const std::string outline =
        codes_document ? located(name, [&] { return code_document(pieces, *options.codec, buffer); }) : "";
    if (!outline.empty()) {
        pieces = {bytes_of(outline)};
    }
    const GlbFrame frame = located(name, [&] { return frame_glb(total_size(pieces), buffer.size()); });
    pieces.insert(pieces.begin(), bytes_of(frame.head));
    pieces.push_back(bytes_of(frame.middle));
    pieces.insert(pieces.end(), buffer.pieces().begin(), buffer.pieces().end());
    files.write(path, pieces);
    return total_size(pieces);
}

/// The side files' path without an ending.
fs::path side_file_stem(fs::path path, const Dialect* dialect) {
    path.replace_extension();
    if (dialect && dialect->has_plain_uris) {
        std::string name = to_uri(path);
        std::ranges::replace(name, '%', '_');
        path.replace_filename(name);
    }
    return path;
}

std::vector<SideFile> write_side_files(const Scene& scene, const fs::path& stem, const BufferWriter& buffer,
                                       OutputFiles& files) {
    std::vector<SideFile> written;
    std::map<std::pair<const std::byte*, size_t>, size_t> first_uses;
    for (const json::value& image : scene.document->list("images")) {
        const Buffer& bytes = scene.views[view_of(scene, image)];
        const auto [first, is_new] = first_uses.try_emplace({bytes.data(), bytes.size()}, written.size());
        const MediaType* type = recognize_image(bytes.text());
        const std::string suffix =
            "-" + std::to_string(written.size()) + std::string(type ? type->file_extension : ".image");
        written.push_back(is_new ? files.write_side_file(fs::path(stem) += suffix, Pieces{bytes.bytes()})
                                 : written[first->second]);
    }
    if (buffer.size()) {
        written.push_back(files.write_side_file(fs::path(stem) += ".bin", buffer.pieces()));
    }
    return written;
}

uint64_t write_text(const Scene& scene, const fs::path& path, OutputFiles& files,
                    const WriteOptions& options) {
    BufferWriter buffer(options.codec);
    const Body body = located([&] { return to_text(path); },
                              [&] { return Body(scene, options, image_views(scene), buffer); });
    const std::vector<SideFile> side_files =
        write_side_files(scene, side_file_stem(path, options.dialect), buffer, files);
    const auto tail_naming = [&](fs::path SideFile::* name) {
        std::vector<std::string> uris;
        uris.reserve(side_files.size());
        for (const SideFile& file : side_files) {
            uris.push_back(to_uri(file.*name));
        }
        return write_tail(*scene.document, buffer, uris) + "\n";
    };
    const std::string tail = tail_naming(&SideFile::target);
    const std::string bridge_tail = tail_naming(&SideFile::temporary);
    files.write(path, body.with(tail), side_files.empty() ? Pieces() : body.with(bridge_tail));
    std::set<Buffer::Identity> images;
    uint64_t size = total_size(body.with(tail)) + buffer.size();
    for (const json::value& image : scene.document->list("images")) {
        const Buffer& bytes = scene.views[view_of(scene, image)];
        size += images.insert(bytes.identity()).second ? bytes.size() : 0;
    }
    return size;
}

} // namespace

bool is_gltf(const fs::path& path) {
    return has_extension(path, {".glb", ".gltf"});
}

uint64_t write_gltf(const Scene& scene, const fs::path& path, OutputFiles& files,
                    const WriteOptions& options) {
    assert(!options.codec || (options.codec->encode && !options.dialect));
    if (!is_gltf(path)) {
        throw Error(to_text(path) + ": an output's name must end in .glb or .gltf");
    }
    if (has_extension(path, {".gltf"})) {
        return write_text(scene, path, files, options);
    }
    if (options.dialect && options.dialect->is_text_only) {
        throw Error(to_text(path) + ": " + options.dialect->name + " reads only .gltf files");
    }
    return write_binary(scene, path, files, options);
}

} // namespace scenepress
