#include "share.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <set>

namespace dedup {
namespace {

/// Orders buffers of one size by their bytes. Most comparisons end within the first few, which beats hashing
/// them all.
struct ByContent {
    bool operator()(const sp::Buffer& a, const sp::Buffer& b) const {
        return a.data() != b.data() && std::memcmp(a.data(), b.data(), a.size()) < 0;
    }
};

uint64_t distinct_bytes(std::span<const sp::Stream> streams) {
    std::set<std::pair<const std::byte*, size_t>> seen;
    uint64_t bytes = 0;
    for (const sp::Stream& stream : streams) {
        bytes += seen.emplace(stream.buffer.data(), stream.buffer.size()).second ? stream.buffer.size() : 0;
    }
    return bytes;
}

} // namespace

uint64_t share_buffers(std::span<sp::Stream> streams) {
    const uint64_t before = distinct_bytes(streams);
    using Params = std::array<uint32_t, SP_PARAM_WORDS>;
    std::map<std::tuple<size_t, std::string_view, Params>, std::vector<sp::Stream*>> by_shape;
    for (sp::Stream& stream : streams) {
        if (stream.buffer.size() > 0) {
            by_shape[{stream.buffer.size(), stream.type, std::bit_cast<Params>(stream.params)}].push_back(
                &stream);
        }
    }
    std::vector<std::vector<sp::Stream*>> groups;
    groups.reserve(by_shape.size());
    for (auto& [shape, group] : by_shape) {
        groups.push_back(std::move(group));
    }
    sp::parallel_each(groups.size(), [&](size_t i) {
        std::set<sp::Buffer, ByContent> firsts;
        for (sp::Stream* stream : groups[i]) {
            stream->buffer = *firsts.insert(stream->buffer).first;
        }
    });
    return before - std::min(before, distinct_bytes(streams));
}

} // namespace dedup
