#include "geometry.hpp"

#include <scenepress/types/hierarchy.hpp>

#include <numeric>

namespace sp::types {
namespace {

sp_cluster_layout layout_of_clusters(const StreamView& stream) {
    sp_cluster_layout layout{};
    check(stream.cluster->layout(&stream.params, stream.bytes.size, &layout));
    return layout;
}

void check_layout(const StreamView& stream) {
    const sp_layout& layout = stream.layout;
    const auto fits = [&](sp_field field) {
        return field.width >= 1 && field.width <= 32 &&
               uint64_t{field.offset} + field.width <= layout.stride * 8ULL;
    };
    const bool decodes_to_floats = layout.format.component_type == SP_FLOAT &&
                                   layout.format.components >= 1 && layout.format.components <= 4 &&
                                   layout.field_count > 0;
    if (layout.stride == 0 || layout.field_count > SP_MAX_FIELDS ||
        !std::all_of(layout.fields, layout.fields + layout.field_count, fits) ||
        !(stream.is_plain() || decodes_to_floats)) {
        throw Error("the type `" + std::string(stream.type) + "` gives an impossible layout");
    }
}

void check_element_count(StreamView& stream) {
    const sp_format& format = stream.layout.format;
    if (stream.name == SP_INDICES) {
        require(stream.is_plain() && stream.has_bytes && format.components == 1 &&
                    (format.component_type == SP_UINT8 || format.component_type == SP_UINT16 ||
                     format.component_type == SP_UINT32),
                "must be plain unsigned integers");
    } else {
        require(stream.count <= UINT32_MAX, stream.is_side()
                                                ? "a side stream may have at most 4294967295 elements"
                                                : "a primitive may have at most 4294967295 vertices");
    }
    if (!stream.has_bytes) {
        return;
    }
    if (stream.count > stream.bytes.size / stream.layout.stride) {
        throw Error(std::to_string(stream.bytes.size) + " bytes cannot hold " + std::to_string(stream.count) +
                    " elements of " + std::to_string(stream.layout.stride));
    }
    stream.bytes.size = stream.count * stream.layout.stride;
}

void check_cluster_count(const StreamView& stream) {
    const sp_cluster_layout layout = layout_of_clusters(stream);
    if (layout.clusters != stream.count) {
        throw Error("its count is " + std::to_string(stream.count) + " but its parameters give " +
                    std::to_string(layout.clusters));
    }
    require(layout.max_vertices <= SP_MAX_CLUSTER_VERTICES &&
                layout.max_triangles <= SP_MAX_CLUSTER_TRIANGLES,
            "a cluster may have at most 256 vertices and 256 triangles");
}

void check_side_stream(const StreamView& stream) {
    const std::string_view name = stream.name;
    require(!name.empty() && name[0] >= 'a' && name[0] <= 'z' && name.find('/') == std::string_view::npos &&
                StreamView{name}.is_attribute(),
            "a side stream's name must start with a lower-case letter, have no slash, and not be `indices`, "
            "`clusters` or `packed`");
    require(stream.has_bytes, "a side stream must have bytes of its own");
    if (const char* base = stream.attribute->base) {
        throw Error("a side stream cannot have a type that needs " + std::string(base));
    }
    constexpr sp_params two_words{{SP_UINT32, 2, 0, 1}};
    require(name != SP_PARTS || (stream.domain == SP_PER_PART && stream.is_plain() &&
                                 std::ranges::equal(stream.params.words, two_words.words)),
            "must have two plain 32-bit integers for each part");
    require(name != SP_HIERARCHY || (stream.domain == SP_PER_PART && stream.type == SP_HIERARCHY_TYPE),
            "must have an element of " SP_HIERARCHY_TYPE " for each part");
}

} // namespace

void check_stream(StreamView& stream) {
    if (stream.is_side()) {
        check_side_stream(stream);
    }
    if (stream.cluster) {
        check_cluster_count(stream);
    } else if (stream.attribute) {
        check_layout(stream);
        check_element_count(stream);
    }
}

Geometry::Geometry(uint32_t mode, Vector<StreamView> streams, ParallelFor pool)
    : mode_(mode), streams_(std::move(streams)), pool_(pool), indices_(find(SP_INDICES)),
      clusters_(find(SP_CLUSTERS)), packed_(find(SP_PACKED)) {
    if (clusters_) {
        layout_ = layout_of_clusters(*clusters_);
    }
    const auto attribute = std::ranges::find_if(streams_, &StreamView::is_attribute);
    vertex_count_ = clusters_ || attribute == streams_.end() ? layout_.vertices : attribute->count;

    const StreamView* base = nullptr;
    std::string_view base_name; // so that thousands of morph targets search once
    for (StreamView& stream : streams_) {
        if (stream.attribute && stream.attribute->base) {
            base = base_name == stream.attribute->base ? base : find(base_name = stream.attribute->base);
            stream.base = base;
            if (base) {
                streams_[base - streams_.data()].is_base = true;
            }
        }
    }
}

const StreamView* Geometry::find(std::string_view name) const {
    const auto found = std::ranges::find(streams_, name, &StreamView::name);
    return found == streams_.end() ? nullptr : &*found;
}

uint64_t Geometry::triangle_count() const {
    return clusters_ ? layout_.triangles : mode_ == SP_TRIANGLES && indices_ ? indices_->count / 3 : 0;
}

uint64_t Geometry::index_count() const {
    return clusters_ ? 3 * triangle_count() : indices_ ? indices_->count : vertex_count_;
}

void Geometry::parallel_for(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body) const {
    if (pool_) {
        pool_(count, grain, body);
        return;
    }
    for (size_t begin = 0; begin < count; begin += grain) {
        body(begin, std::min(begin + grain, count));
    }
}

Counts Geometry::measure(uint64_t first_cluster, uint64_t count) const {
    Counts counts;
    while (counts.clusters < count) {
        counts.add(header(first_cluster + counts.clusters));
    }
    return counts;
}

Counts Geometry::for_each_run(FunctionRef<void(Counts, Counts)> visit) const {
    constexpr uint64_t run_length = 256;
    const size_t runs = (layout_.clusters + run_length - 1) / run_length;
    Vector<Counts> starts(runs + 1);
    parallel_for(runs, 16, [&](size_t begin, size_t end) {
        for (size_t run = begin; run < end; ++run) {
            starts[run + 1] =
                measure(run * run_length, std::min(run_length, layout_.clusters - run * run_length));
        }
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    parallel_for(runs, 1, [&](size_t run, size_t) { visit(starts[run], starts[run + 1]); });
    return starts.back();
}

} // namespace sp::types
