#include "scenepress/scene/primitive.hpp"

#include "scenepress/scene/error.hpp"
#include "scenepress/scene/sparse.hpp"
#include "scenepress/scene/status.hpp"
#include "scenepress/scene/view.hpp"

namespace scenepress {

namespace {

sp_cluster_layout layout_of_clusters(const TypeRegistry& types, const Stream& stream) {
    sp_cluster_layout layout{};
    check(types.cluster(stream.type).layout(&stream.params, stream.buffer.size(), &layout));
    return layout;
}

/// Also drops the bytes past the last element, and expands a sparse buffer that may not stay so.
void check_stream(const TypeRegistry& types, Stream& stream) {
    sp::types::StreamView view = view_of(types, stream);
    sp::types::check_stream(view);
    if (!view.attribute || !stream.buffer) {
        return;
    }
    if (const Sparse* sparse = stream.buffer.sparse();
        sparse && !(stream.is_target() && stream.is_plain() && sparse->stride == view.layout.stride)) {
        stream.buffer = Buffer(sparse->all());
    }
    stream.buffer = stream.buffer.slice(0, view.bytes.size);
}

bool holds_triangles(std::string_view name) {
    return name == SP_INDICES || name == SP_CLUSTERS;
}

bool hold_the_same(const Stream& a, const Stream& b) {
    return a.type == b.type && a.count == b.count && std::ranges::equal(a.params.words, b.params.words) &&
           std::is_eq(compare_contents(a.buffer, b.buffer));
}

} // namespace

Stream plain_stream(std::string name, sp_format format, uint64_t count, Buffer buffer, sp_domain domain) {
    const sp_params params{{format.component_type, format.components, format.normalized, format.columns}};
    return {std::move(name), SP_PLAIN, params, count, std::move(buffer), 0, 0, domain};
}

std::vector<uint32_t>::const_iterator Primitive::place_of(std::string_view name) const {
    return std::ranges::lower_bound(by_name_, name, {},
                                    [&](uint32_t number) { return std::string_view(streams_[number].name); });
}

std::vector<Stream>::const_iterator Primitive::side_place_of(std::string_view name) const {
    return std::ranges::lower_bound(side_streams_, name, {},
                                    [](const Stream& stream) { return std::string_view(stream.name); });
}

const Stream* Primitive::find(std::string_view name) const {
    if (const auto place = place_of(name); place != by_name_.end() && streams_[*place].name == name) {
        return &streams_[*place];
    }
    const auto side = side_place_of(name);
    return side != side_streams_.end() && side->name == name ? &*side : nullptr;
}

std::span<const sp_part> Primitive::parts() const {
    const Stream* stream = find(SP_PARTS);
    return stream && stream->is_side() ? stream->buffer.as<sp_part>() : std::span<const sp_part>();
}

void Primitive::forget_what_triangles_had() {
    std::erase_if(side_streams_, [](const Stream& stream) { return stream.domain != SP_BLOB; });
}

const Stream& Primitive::get(std::string_view name) const {
    const Stream* stream = find(name);
    if (!stream) {
        throw Error("there is no " + std::string(name));
    }
    return *stream;
}

void Primitive::set(Stream stream) {
    located([&] { return stream.name; }, [&] { in_library([&] { check_stream(*types_, stream); }); });
    const Stream* old = find(stream.name);
    if (old && old->is_side() != stream.is_side()) {
        remove(stream.name);
        old = nullptr;
    }
    if (stream.is_side()) {
        const auto place = side_place_of(stream.name);
        if (old) {
            side_streams_[place - side_streams_.begin()] = std::move(stream);
        } else {
            side_streams_.insert(place, std::move(stream));
        }
    } else if (old) {
        if (!side_streams_.empty() && holds_triangles(stream.name) && !hold_the_same(*old, stream)) {
            forget_what_triangles_had();
        }
        streams_[old - streams_.data()] = std::move(stream);
    } else {
        streams_.push_back(std::move(stream));
        by_name_.insert(place_of(streams_.back().name), static_cast<uint32_t>(by_name_.size()));
    }
}

void Primitive::remove(std::string_view name) {
    const Stream* old = find(name);
    if (old && old->is_side()) {
        side_streams_.erase(side_place_of(name));
    } else if (old) {
        if (holds_triangles(name)) {
            forget_what_triangles_had();
        }
        const auto place = place_of(name);
        const uint32_t number = *place;
        by_name_.erase(place);
        streams_.erase(streams_.begin() + number);
        for (uint32_t& other : by_name_) {
            other -= other > number ? 1 : 0;
        }
    }
}

uint64_t Primitive::vertex_count() const {
    const auto attribute = std::ranges::find_if(streams_, &Stream::is_attribute);
    if (attribute != streams_.end()) {
        return attribute->count;
    }
    const auto clusters = cluster_layout();
    return clusters ? clusters->vertices : 0;
}

uint64_t Primitive::triangle_count() const {
    if (const auto clusters = cluster_layout()) {
        return clusters->triangles;
    }
    const Stream* indices = find(SP_INDICES);
    return mode_ == SP_TRIANGLES && indices ? indices->count / 3 : 0;
}

bool Primitive::is_encoded() const {
    return !std::ranges::all_of(streams_, &Stream::is_plain);
}

sp_layout Primitive::layout(const Stream& stream) const {
    sp_layout result{};
    check(types_->attribute(stream.type).layout(&stream.params, &result));
    return result;
}

std::optional<sp_cluster_layout> Primitive::cluster_layout() const {
    const Stream* clusters = find(SP_CLUSTERS);
    return clusters ? std::optional(layout_of_clusters(*types_, *clusters)) : std::nullopt;
}

void choose_sparsity(Primitive& primitive, const Stream& stream) {
    if (stream.is_target() && stream.is_plain() && stream.buffer) {
        Stream chosen = stream;
        chosen.buffer = sparse_if_smaller(stream.buffer, primitive.layout(stream).stride);
        primitive.set(std::move(chosen));
    }
}

} // namespace scenepress
