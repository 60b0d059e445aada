// A primitive with levels of detail whose parts are read one at a time, as a streamer needs them.
#pragma once

#include "scenepress/scene/primitive.hpp"

#include <functional>

namespace scenepress {

struct PartSource {
    /// Of all parts together. It has positions.
    sp_cluster_layout layout{};
    /// That of the stream of clusters.
    double bound = 0;
    /// An sp_part and an sp::hierarchy::Part for each part. The first add up to the layout's counts, and the
    /// second have passed `find_fault`.
    Buffer parts;
    Buffer hierarchy;
    /// A part that has clusters, as a primitive of its own that has passed `validate`. All have the same
    /// streams and types. Safe from any thread. Throws an Error that names the file, the part and the cause.
    std::function<Primitive(size_t part)> read;
};

/// One for each primitive of a scene, and null for those that are whole in memory. Empty if all are.
using PartSources = std::vector<std::shared_ptr<const PartSource>>;

} // namespace scenepress
