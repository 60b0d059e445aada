// A primitive as validation and decoding see it. The C interface makes one of an engine's streams, and the
// host of its own, with the types of plugins too. Everything here throws sp::Error for bad streams.
#pragma once

#include "faults.hpp"
#include "function_ref.hpp"

#include <scenepress/sdk/vector.hpp>

#include <span>
#include <string_view>

namespace sp::types {

struct StreamView {
    std::string_view name;
    std::string_view type;
    sp_params params{};
    uint64_t count = 0;
    sp_domain domain = SP_PER_VERTEX;
    bool has_bytes = false; ///< false for a packed attribute
    sp_bytes bytes{};       ///< aligned to a plain stream's components

    // `find_type` sets one of these three, with the layout of the first.
    const sp_attribute_type* attribute = nullptr;
    const sp_cluster_type* cluster = nullptr;
    const sp_storage_type* storage = nullptr;
    sp_layout layout{};

    // The Geometry sets these.
    const StreamView* base = nullptr; ///< the stream that its type names, if that is there
    bool is_base = false;

    bool is_side() const { return domain != SP_PER_VERTEX; }
    bool is_attribute() const {
        return !is_side() && name != SP_INDICES && name != SP_CLUSTERS && name != SP_PACKED;
    }
    bool is_plain() const { return type == SP_PLAIN; }

    template <class T>
    std::span<const T> as() const {
        return {static_cast<const T*>(bytes.data), bytes.size / sizeof(T)};
    }

    /// `types` has `attribute(id)`, `cluster(id)` and `storage(id)`, which throw for an id that they lack.
    void find_type(const auto& types) {
        if (!is_side() && name == SP_CLUSTERS) {
            cluster = &types.cluster(type);
        } else if (!is_side() && name == SP_PACKED) {
            storage = &types.storage(type);
        } else {
            attribute = &types.attribute(type);
            check(attribute->layout(&params, &layout));
        }
    }
};

/// Throws unless a stream's name, parameters, count and size agree. It reads no contents. The stream must
/// have its type, and afterwards has no bytes past its last element.
void check_stream(StreamView& stream);

/// Calls `body(begin, end)` for [0, grain), [grain, 2 grain) and so on up to `count`, on any threads, and
/// passes on what the earliest range throws.
using ParallelFor = void (*)(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body);

/// The sums of some clusters' counts.
struct Counts {
    uint64_t clusters = 0;
    uint64_t vertices = 0;
    uint64_t triangles = 0;

    void add(const sp_cluster_header& header) {
        *this = *this + Counts{1, header.vertex_count, header.triangle_count};
    }
    Counts operator+(const Counts& other) const {
        return {clusters + other.clusters, vertices + other.vertices, triangles + other.triangles};
    }
};

class Geometry {
public:
    /// The streams have different names, and have passed `check_stream`. Without `pool`, all work is done on
    /// the calling thread.
    Geometry(uint32_t mode, Vector<StreamView> streams, ParallelFor pool = nullptr);
    Geometry(const Geometry&) = delete;
    Geometry& operator=(const Geometry&) = delete;

    uint32_t mode() const { return mode_; }
    std::span<const StreamView> streams() const { return streams_; }
    /// These are null if there is no such stream.
    const StreamView* find(std::string_view name) const;
    const StreamView* indices() const { return indices_; }
    const StreamView* clusters() const { return clusters_; }
    const StreamView* packed() const { return packed_; }
    /// The stream POSITION, or the clusters if they hold the positions.
    const StreamView* positions() const { return layout_.has_positions ? clusters_ : find("POSITION"); }

    /// Zeros without clusters.
    const sp_cluster_layout& cluster_layout() const { return layout_; }
    uint64_t vertex_count() const { return vertex_count_; }
    uint64_t triangle_count() const;
    /// Points and lines without indices have one for each vertex.
    uint64_t index_count() const;

    bool has_pool() const { return pool_ != nullptr; }
    void parallel_for(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> body) const;

    // The rest need clusters that have passed their type's validator.

    sp_cluster_header header(uint64_t cluster) const {
        sp_cluster_header result{};
        clusters_->cluster->header(&clusters_->params, clusters_->bytes, static_cast<uint32_t>(cluster),
                                   &result);
        return result;
    }
    void decode(uint64_t cluster, sp_cluster& result) const {
        clusters_->cluster->decode(&clusters_->params, clusters_->bytes, static_cast<uint32_t>(cluster),
                                   &result);
    }
    /// Reads a packed attribute, as sp_storage_type.read does.
    void read(const sp_cluster& cluster, const StreamView& attribute, uint32_t& cursor,
              uint32_t (*fields)[4]) const {
        check(packed_->storage->read(&packed_->params, packed_->bytes, &cluster, &attribute.layout, &cursor,
                                     fields));
    }
    Counts measure(uint64_t first_cluster, uint64_t count) const;
    /// Divides the clusters into runs, and visits those on the pool with the counts up to their start and
    /// end. Returns the counts of all.
    Counts for_each_run(FunctionRef<void(Counts, Counts)> visit) const;

private:
    uint32_t mode_;
    Vector<StreamView> streams_;
    ParallelFor pool_;
    const StreamView* indices_ = nullptr;
    const StreamView* clusters_ = nullptr;
    const StreamView* packed_ = nullptr;
    sp_cluster_layout layout_{};
    uint64_t vertex_count_ = 0;
};

} // namespace sp::types
