#pragma once

#include "scenepress/gltf/json_text.hpp"
#include "scenepress/scene/buffer.hpp"

#include <deque>
#include <map>
#include <vector>

namespace scenepress::gltf {

struct Codec;

constexpr size_t view_alignment = 16;

enum ViewTarget : uint32_t { no_target = 0, vertex_target = 34962, index_target = 34963 };

/// As an element size, marks bytes that a codec would gain nothing on.
constexpr size_t already_coded = 0;

struct ViewSettings {
    size_t alignment = view_alignment;
    ViewTarget target = no_target;
    size_t stride = 0;
    size_t element_size = 1; ///< a hint for a codec
};

/// Lays out a file's one real buffer and its views, copying no bytes. Equal bytes are stored once.
class BufferWriter {
public:
    /// With a codec that can code any bytes, views go into a coded buffer for each size of element.
    explicit BufferWriter(const Codec* codec);

    /// Adds one of the document's views, which come first and in order.
    void keep(const Buffer& bytes, const json::object& description, size_t element_size);
    /// Leaves one of them out. A later view takes its index.
    void skip();
    /// Returns the view's index.
    size_t add(const Buffer& bytes, const ViewSettings& settings);

    /// After the last view, codes the coded buffers into the real one, where that is smaller. Returns whether
    /// any are left.
    bool finish();
    /// Adds what the codec made of some bytes to the real buffer, and returns the members of SCENEPRESS_codec
    /// that lead to them.
    std::string add_coded(const Buffer& coded);

    /// These write the `bufferViews` and `buffers` members, if there are any. `uri` may be empty.
    void write_views(JsonText& out) const;
    void write_buffers(JsonText& out, std::string_view uri) const;
    /// A multiple of `view_alignment`.
    uint64_t size() const { return buffers_.front().size; }
    const std::vector<std::span<const std::byte>>& pieces() const { return buffers_.front().pieces; }

private:
    struct Contents {
        size_t element_size = already_coded;
        std::vector<std::span<const std::byte>> pieces;
        uint64_t size = 0;
        std::string coding; ///< see `add_coded`

        void pad_to(size_t alignment);
    };

    struct View {
        size_t buffer = 0;
        uint64_t offset = 0;
        uint64_t length = 0; ///< 0 where a view was left out
        ViewSettings settings;
        Buffer bytes;
        const json::object* description = nullptr;
    };

    View place(const Buffer& bytes, const ViewSettings& settings);

    const Codec* codec_;
    std::vector<Contents> buffers_{1};
    std::vector<View> views_;
    std::deque<size_t> free_views_;
    std::map<Buffer, std::pair<size_t, uint64_t>, ByContents> places_;
    std::map<std::tuple<size_t, uint64_t, ViewTarget, size_t>, size_t> added_views_;
    std::vector<Buffer> owners_;
};

} // namespace scenepress::gltf
