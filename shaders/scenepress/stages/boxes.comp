// Finds the box around each task's group of clusters, once, when a scene is loaded.
#include "streams.glsl"

layout(local_size_x = SP_LANES) in;

layout(push_constant, scalar) uniform Job {
    SpJob job;
};

SP_WRITABLE(SpBoxes, SpBox, 16);

void main() {
    SpStreams streams = SpStreams(job.streams);
    uint group = SP_WORKGROUP * SP_LANES + gl_LocalInvocationIndex;
    uint first = group * SP_LANES;
    uint end = min(first + SP_LANES, streams.at[SP_TOPOLOGY].count);
    if (first >= end) {
        return;
    }
    vec3 low = vec3(3e38);
    vec3 high = -low;
    uint narrow = 0u;
    for (uint index = first; index < end; ++index) {
        SpBounds bounds = sp_bounds_at(streams, index);
        low = min(low, bounds.center - bounds.extent);
        high = max(high, bounds.center + bounds.extent);
        narrow |= uint(sp_cluster_at(streams, index).vertex_count <= SP_LANES) << (index - first);
    }
    vec3 center = low * 0.5 + high * 0.5;
    SpBoxes(job.target).at[group] =
        SpBox(center, narrow, max(high - center, center - low), sp_mask(end - first) & ~narrow);
}
