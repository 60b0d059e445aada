#include "scenepress/gltf/buffer_writer.hpp"

#include "scenepress/gltf/coded_bytes.hpp"
#include "scenepress/gltf/glb.hpp"
#include "scenepress/scene/parallel.hpp"

#include <numeric>

namespace scenepress::gltf {
namespace {

constexpr std::byte zeros[cluster_alignment]{};

} // namespace

BufferWriter::BufferWriter(const Codec* codec) : codec_(codec && codec->encode_bytes ? codec : nullptr) {}

void BufferWriter::Contents::pad_to(size_t alignment) {
    if (const size_t padding = round_up(size, alignment) - size) {
        pieces.emplace_back(zeros, padding);
        size += padding;
    }
}

BufferWriter::View BufferWriter::place(const Buffer& given, const ViewSettings& settings) {
    const std::span bytes = given.size() ? given.bytes() : std::span(zeros, 1); // glTF has no empty views
    const auto [entry, is_new] = places_.try_emplace(given);
    auto& [index, offset] = entry->second;
    const size_t element_size = codec_ ? settings.element_size : already_coded;
    if (is_new || (index == 0 ? offset % settings.alignment != 0 : element_size == already_coded)) {
        index = std::ranges::find(buffers_, element_size, &Contents::element_size) - buffers_.begin();
        Contents& contents =
            index < buffers_.size() ? buffers_[index] : buffers_.emplace_back(Contents{element_size});
        // Elements of one size stay in step where they are coded, and need no more than glTF's alignment
        // there.
        const size_t step = std::lcm(element_size, 4);
        const bool is_in_step = step > 0 && step <= sizeof(zeros) && settings.alignment <= view_alignment;
        contents.pad_to(is_in_step ? step : settings.alignment);
        offset = contents.size;
        owners_.push_back(given);
        contents.pieces.push_back(bytes);
        contents.size += bytes.size();
        contents.pad_to(is_in_step ? step : view_alignment);
    }
    return {index, offset, bytes.size(), settings, given};
}

void BufferWriter::keep(const Buffer& bytes, const json::object& description, size_t element_size) {
    views_.push_back(place(bytes, {.element_size = element_size}));
    views_.back().description = &description;
}

void BufferWriter::skip() {
    free_views_.push_back(views_.size());
    views_.emplace_back();
}

size_t BufferWriter::add(const Buffer& bytes, const ViewSettings& settings) {
    const View view = place(bytes, settings);
    const auto [entry, is_new] =
        added_views_.try_emplace({view.buffer, view.offset, settings.target, settings.stride});
    if (is_new) {
        if (free_views_.empty()) {
            skip();
        }
        entry->second = free_views_.front();
        free_views_.pop_front();
        views_[entry->second] = view;
    }
    return entry->second;
}

bool BufferWriter::finish() {
    std::vector<Buffer> coded(buffers_.size() - 1);
    parallel_each(coded.size(), [&](size_t i) {
        coded[i] = encode_bytes(*codec_, buffers_[i + 1].pieces, buffers_[i + 1].element_size);
    });
    // About the JSON of a coded buffer, which a small one may not make up for.
    constexpr size_t description_size = 200;
    std::vector<size_t> new_indices{0};
    size_t kept = 1;
    for (size_t i = 0; i < coded.size(); ++i) {
        const bool pays = coded[i].size() + description_size < buffers_[i + 1].size;
        new_indices.push_back(pays ? kept : 0);
        if (pays) {
            Contents contents{.size = buffers_[i + 1].size, .coding = add_coded(coded[i])};
            buffers_[kept++] = std::move(contents);
        }
    }
    buffers_.resize(kept);
    for (View& view : views_) {
        if (view.buffer > 0 && new_indices[view.buffer] == 0) {
            view.offset =
                place(view.bytes, {.alignment = view.settings.alignment, .element_size = already_coded})
                    .offset;
        }
        view.buffer = new_indices[view.buffer];
    }
    return kept > 1;
}

std::string BufferWriter::add_coded(const Buffer& coded) {
    const View view = place(coded, {.element_size = already_coded});
    JsonText out;
    out.key("codec").string(codec_->id).key("byteOffset").integer(view.offset);
    return out.key("byteLength").integer(coded.size()).text();
}

void BufferWriter::write_buffers(JsonText& out, std::string_view uri) const {
    if (size() == 0) {
        return;
    }
    out.key("buffers").open('[');
    for (const Contents& contents : buffers_) {
        out.open('{').key("byteLength").integer(contents.size);
        if (!contents.coding.empty()) {
            out.key("extensions")
                .open('{')
                .key(codec_extension)
                .open('{')
                .raw(contents.coding)
                .close('}')
                .close('}');
        } else if (!uri.empty()) {
            out.key("uri").string(uri);
        }
        out.close('}');
    }
    out.close(']');
}

void BufferWriter::write_views(JsonText& out) const {
    std::span<const View> views = views_;
    while (!views.empty() && views.back().length == 0) {
        views = views.first(views.size() - 1);
    }
    if (views.empty()) {
        return;
    }
    out.key("bufferViews").open('[');
    for (const View& view : views) {
        out.open('{').key("buffer").integer(view.buffer).key("byteOffset").integer(view.offset);
        out.key("byteLength").integer(std::max<uint64_t>(view.length, 1));
        if (view.settings.stride) {
            out.key("byteStride").integer(view.settings.stride);
        }
        if (view.settings.target != no_target) {
            out.key("target").integer(view.settings.target);
        }
        if (view.description) {
            out.members(*view.description, {"buffer", "byteOffset", "byteLength"});
        }
        out.close('}');
    }
    out.close(']');
}

} // namespace scenepress::gltf
