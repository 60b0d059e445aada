#pragma once

#include "scenepress/scene/primitive.hpp"

#include <functional>

namespace scenepress {

inline sp_bytes bytes_of(const Buffer& buffer) {
    return {buffer.data(), buffer.size()};
}

struct ClusterPlace {
    size_t index = 0;
    uint64_t first_vertex = 0; ///< the sum of the earlier clusters' counts
    uint64_t first_triangle = 0;
};

enum class ClusterDetail { header, all };

/// Decodes each cluster, which must have passed its type's validator, on the pool. Returns the place past the
/// last.
ClusterPlace for_each_cluster(const Primitive& primitive,
                              const std::function<void(const sp_cluster&, const ClusterPlace&)>& visit,
                              ClusterDetail detail = ClusterDetail::all);

/// Reads a packed primitive's attributes for one cluster at a time.
class PackedAttributes {
public:
    explicit PackedAttributes(const Primitive& primitive);

    struct Member {
        const Stream* stream;
        sp_layout layout;
        decltype(sp_attribute_type::validate) validate;
    };

    const std::vector<Member>& members() const { return members_; }

    /// Reads member `index` at the cursor, as sp_storage_type.read does.
    void read(const sp_cluster& cluster, size_t index, uint32_t& cursor, uint32_t (*fields)[4]) const;

private:
    const Stream& storage_;
    const sp_storage_type& type_;
    std::vector<Member> members_;
};

} // namespace scenepress
