#include "scenepress/gltf/source.hpp"

#include "scenepress/gltf/coded_bytes.hpp"
#include "scenepress/gltf/elements.hpp"
#include "scenepress/gltf/json_text.hpp"
#include "scenepress/gltf/uri.hpp"
#include "scenepress/scene/document.hpp"
#include "scenepress/scene/parallel.hpp"
#include "scenepress/scene/sparse.hpp"

#include <cstring>
#include <map>

namespace scenepress::gltf {
namespace {

constexpr uint64_t max_stride = 256;

json::array take_array(json::object& root, std::string_view key) {
    json::value value = take(root, key);
    return std::move(value.is_array() ? value.get_array() : value.emplace_array());
}

StorageExtensions::Use find_view_coding(const StorageExtensions& storage, const json::object& owner) {
    return storage.find(object_at(owner, "extensions"), &Extension::decode_view);
}

/// Null for a buffer that only stands in for the decoded data of views.
Buffer open_buffer(const json::object& buffer, const Buffer& without_uri, InputFiles& files,
                   const StorageExtensions& storage) {
    if (const auto coding = find_view_coding(storage, buffer); coding && flag_at(*coding.json, "fallback")) {
        return {};
    }
    const Buffer bytes = buffer.contains("uri") ? open_uri(files, text_at(buffer, "uri")) : without_uri;
    if (const uint64_t length = integer_at(buffer, "byteLength"); bytes && bytes.size() < length) {
        throw Error("its data is cut short: it has " + std::to_string(bytes.size()) + " of " +
                    std::to_string(length) + " bytes");
    }
    return bytes;
}

Buffer range_of(const json::object& range, std::span<const Buffer> buffers) {
    const size_t index = checked_index(integer_at(range, "buffer"), buffers.size(), "buffers");
    const uint64_t offset = integer_at(range, "byteOffset", 0);
    const uint64_t length = integer_at(range, "byteLength");
    if (offset + length > buffers[index].size() || !buffers[index]) {
        throw Error("it ends at byte " + std::to_string(offset + length) + ", but buffer " +
                    std::to_string(index) + " has " + std::to_string(buffers[index].size()));
    }
    return buffers[index].slice(offset, length);
}

/// What an accessor's `sparse` member lists. The entries point into `values`.
struct Replacements {
    Buffer values;
    std::vector<SparseEntry> entries;
};

Replacements read_replacements(const Source& source, const json::object& sparse, const sp_format& format,
                               uint64_t elements) {
    const uint64_t count = integer_at(sparse, "count");
    const json::object& part = object_at(sparse, "indices");
    const uint64_t type = integer_at(part, "componentType");
    if (type != SP_UINT8 && type != SP_UINT16 && type != SP_UINT32) {
        throw Error("sparse indices must be unsigned integers");
    }
    const sp_format index_format{static_cast<uint32_t>(type), 1, 0, 1};
    const size_t index_size = element_size(index_format);
    const size_t size = element_size(format);
    const Buffer indices = tighten(source.bytes_of(part), index_format, count, index_size);
    Replacements result{
        tighten(source.bytes_of(object_at(sparse, "values")), format, count, stored_size(format))};
    result.entries.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        uint32_t index = 0;
        std::memcpy(&index, indices.data() + i * index_size, index_size);
        checked_index(index, elements, "elements that sparse values may replace");
        result.entries.emplace_back(index, result.values.data() + i * size);
    }
    return result;
}

} // namespace

Source::Source(json::object& root, const Buffer& glb_binary, InputFiles& files, StorageExtensions storage)
    : storage_(std::move(storage)), views_(take_array(root, "bufferViews")),
      accessors_(take_array(root, "accessors")), view_bytes_(views_.size()), loaded_(accessors_.size()),
      limit_(free_expansion) {
    const json::array described = take_array(root, "buffers");
    std::vector<Buffer> buffers;
    for (const json::value& buffer : described) {
        buffers.push_back(located(place("buffer", buffers.size()), [&] {
            return open_buffer(buffer.get_object(), buffers.empty() ? glb_binary : Buffer(), files, storage_);
        }));
    }
    for (const std::filesystem::path& file : files.opened()) {
        std::error_code gone;
        const uintmax_t size = std::filesystem::file_size(file, gone);
        limit_ += gone ? 0 : size * max_expansion_ratio;
    }
    parallel_each(buffers.size(), [&](size_t i) {
        const json::object& buffer = described[i].get_object();
        if (const json::object* coding = i > 0 ? find_extension(buffer, codec_extension) : nullptr) {
            buffers[i] = located(place("buffer", i), [&] {
                charge(integer_at(buffer, "byteLength"));
                return decode_bytes(storage_, *coding, buffers.front(), integer_at(buffer, "byteLength"));
            });
        }
    });
    find_twins();
    parallel_for(views_.size(), views_.size() / 256 + 1, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            view_bytes_[i] =
                located(place("buffer view", i), [&] { return load_view(views_[i].get_object(), buffers); });
        }
    });
}

Source::Source(const Scene& scene)
    : views_(scene.document->list("bufferViews")), accessors_(scene.document->list("accessors")),
      view_bytes_(scene.views), loaded_(accessors_.size()), limit_(free_expansion) {
    for (const Buffer& view : view_bytes_) {
        limit_ += view.size() * max_expansion_ratio;
    }
}

/// Some exporters give each primitive its own accessor for the vertices that they all share.
void Source::find_twins() {
    constexpr int64_t large = 1024;
    std::map<std::string, size_t> firsts;
    for (size_t i = 0; i < accessors_.size(); ++i) {
        const json::object& accessor = accessors_[i].get_object();
        if (const json::value* count = accessor.if_contains("count");
            count && count->is_int64() && count->get_int64() >= large) {
            const auto [first, is_new] =
                firsts.try_emplace(JsonText().members(accessor, {"name", "min", "max", "extras"}).text(), i);
            if (!is_new) {
                loaded_[i].earlier_twin = first->second;
                loaded_[i].has_twin = loaded_[first->second].has_twin = true;
            }
        }
    }
}

Buffer Source::load_view(const json::object& view, std::span<const Buffer> buffers) const {
    const auto coding = find_view_coding(storage_, view);
    if (!coding) {
        Buffer bytes = range_of(view, buffers);
        charge(bytes.size());
        return bytes;
    }
    const uint64_t size = coding.extension->view_size(*coding.json);
    charge(size);
    const Array<std::byte> decoded(size);
    coding.extension->decode_view(*coding.json, range_of(*coding.json, buffers), decoded);
    return decoded.buffer();
}

void Source::charge(uint64_t size) const {
    if (size > limit_ || charged_.fetch_add(size) + size > limit_) {
        throw Error("the file's counts call for more than " + std::to_string(limit_ >> 20) +
                    " MiB of data, which its bytes cannot back");
    }
}

const json::object& Source::accessor(uint64_t index) const {
    return accessors_[checked_index(index, accessors_.size(), "accessors")].get_object();
}

const Buffer& Source::view(uint64_t index) const {
    return view_bytes_[checked_index(index, views_.size(), "buffer views")];
}

Buffer Source::bytes_of(const json::object& part) const {
    const Buffer& bytes = view(integer_at(part, "bufferView"));
    const size_t offset = std::min<uint64_t>(integer_at(part, "byteOffset", 0), bytes.size());
    return bytes.slice(offset, bytes.size() - offset);
}

Buffer Source::steady(const Buffer& bytes) const {
    if (!is_mapped(bytes)) {
        return bytes;
    }
    const std::pair key(bytes.data(), bytes.size());
    if (const std::scoped_lock lock(copies_mutex_); copies_.contains(key)) {
        return copies_.at(key);
    }
    const Buffer copy = scenepress::steady(bytes);
    const std::scoped_lock lock(copies_mutex_);
    return copies_.try_emplace(key, copy).first->second;
}

Buffer Source::shared(const Buffer& bytes) const {
    const std::scoped_lock lock(copies_mutex_);
    return *shared_.insert(bytes).first;
}

Stream Source::stream(uint64_t index, std::string name) const {
    const json::object& description = accessor(index);
    return located(place("accessor", index), [&] {
        const sp_format format = accessor_format(description);
        const uint64_t count = integer_at(description, "count");
        Loaded& loaded = loaded_[first_twin(index)];
        const std::scoped_lock lock(loaded.mutex);
        if (!loaded.elements) {
            loaded.elements = load_accessor(description, format, count);
        }
        return plain_stream(std::move(name), format, count, loaded.elements);
    });
}

Buffer Source::load_accessor(const json::object& accessor, const sp_format& format, uint64_t count) const {
    const size_t size = element_size(format);
    Buffer dense;
    if (accessor.contains("bufferView")) {
        const Buffer bytes = bytes_of(accessor);
        const uint64_t stride =
            integer_at(views_[integer_at(accessor, "bufferView")].get_object(), "byteStride", 0);
        if (stride > max_stride) {
            throw Error("its buffer view's `byteStride` is over " + std::to_string(max_stride));
        }
        dense = tighten(bytes, format, count, stride ? stride : stored_size(format));
    }
    charge(count * size);
    Replacements sparse;
    if (accessor.contains("sparse")) {
        sparse = read_replacements(*this, object_at(accessor, "sparse"), format, count);
    }
    if (!dense) {
        return sparse_buffer(count, size, std::move(sparse.entries));
    }
    if (sparse.entries.empty()) {
        return dense;
    }
    const Array<std::byte> elements(dense.size());
    std::ranges::copy(dense.bytes(), elements.begin());
    for (const auto& [index, value] : sparse.entries) {
        std::memcpy(&elements[index * size], value, size);
    }
    return elements.buffer();
}

} // namespace scenepress::gltf
