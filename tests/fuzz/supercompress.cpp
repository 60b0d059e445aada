#include "targets.hpp"
#include "types/supercompress/decode.hpp"

#include <deque>
#include <stdexcept>
#include <vector>

namespace scenepress::fuzz {
namespace {

using namespace sp::supercompress;

/// `choice` has the type of clusters in bit 0, no `packed` in bit 1, and the part above those.
void decode_part(uint8_t choice, std::span<const std::byte> coded) {
    std::vector<sp_rebuilt_stream> streams;
    for (const char* name : {"NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "_A", "_B", "_C", "_D"}) {
        streams.push_back({.name = name, .is_coded = 1});
    }
    const char* type = choice % 2 == 0 ? "scenepress.compact/1" : "scenepress.dgf/1";
    streams.push_back(
        {.name = SP_CLUSTERS, .type = type, .is_coded = 1, .coded = {coded.data(), coded.size()}});
    if ((choice & 2) == 0) {
        streams.push_back({.name = SP_PACKED, .is_coded = 1});
    }
    std::deque<std::vector<std::byte>> buffers;
    size_t taken = 0;
    const auto allocate = [&](size_t, size_t size) -> std::span<std::byte> {
        taken += size;
        require(taken <= 4 * 2048 * coded.size() + 64, "it took more memory than the bytes can back");
        return buffers.emplace_back(size);
    };
    decode_primitive(streams, choice / 4, {allocate, [](size_t, size_t) {}}, in_turn);
}

} // namespace

void supercompress(Input input) try {
    if (input.size() > 2 && input[0] < 128) {
        decode_part(input[0], std::as_bytes(input.subspan(1)));
    } else if (input.size() > 2) {
        std::vector<std::byte> decoded(input[0] % 128 * 256 + input[1]);
        decode_bytes(std::as_bytes(input.subspan(2)), decoded, in_turn);
    }
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): that is how it refuses
}

} // namespace scenepress::fuzz
