#include "pack.hpp"

#include <scenepress/types/dgf_reader.hpp>
#include <scenepress/types/packed.hpp>

#include <stdexcept>
#include <utility>

namespace sp::packed {

namespace {

using namespace glsl;

constexpr size_t blocks_per_task = 512;

struct Part {
    std::vector<std::byte> records;
    std::vector<uint64_t> bits; ///< of each attribute
    size_t offset = 0;
};

/// Leaves each block's user data as its record's offset in the part.
Part pack_part(const sp_params& params, std::span<const std::byte> stream,
               std::span<const Attribute> attributes, size_t first, std::span<dgf::Block> blocks) {
    std::vector<std::byte> record(room_for(attributes));
    sp_cluster cluster{};
    Part part{.bits = std::vector<uint64_t>(attributes.size())};
    part.records.reserve(blocks.size() * attributes.size() * 64);
    std::memcpy(blocks.data(), &stream[first * sizeof(dgf::Block)], blocks.size_bytes());
    for (size_t i = 0; i < blocks.size(); ++i) {
        dgf::decode_block(params, stream.data(), static_cast<uint32_t>(first + i), cluster);
        blocks[i].words[dgf::Block::user_data] = static_cast<uint32_t>(part.records.size());
        BitWriter out(record.data());
        write_record(attributes, cluster, {cluster.elements, cluster.header.vertex_count}, out, part.bits);
        part.records.insert(part.records.end(), record.data(), record.data() + out.size() / 8);
    }
    return part;
}

} // namespace

Packed pack(const sp_params& dgf_params, std::span<const std::byte> dgf_stream,
            std::span<const Attribute> attributes, const common::Workshop& workshop) {
    const auto stream = workshop.allocate<std::byte>(dgf_stream.size());
    const std::span blocks(reinterpret_cast<dgf::Block*>(stream.data()), dgf_params.words[sp_dgf_blocks]);
    std::copy(dgf_stream.data() + blocks.size_bytes(), dgf_stream.data() + stream.size(),
              stream.data() + blocks.size_bytes());
    std::vector<Part> parts((blocks.size() + blocks_per_task - 1) / blocks_per_task);
    workshop.for_ranges(blocks.size(), blocks_per_task, [&](size_t begin, size_t end) {
        parts[begin / blocks_per_task] =
            pack_part(dgf_params, dgf_stream, attributes, begin, blocks.subspan(begin, end - begin));
    });

    size_t size = 0;
    std::vector<uint64_t> shares(attributes.size());
    for (Part& part : parts) {
        part.offset = std::exchange(size, size + part.records.size());
        std::ranges::transform(shares, part.bits, shares.begin(), std::plus());
    }
    if (size > UINT32_MAX) {
        throw std::length_error(
            "the packed attributes take over 4 GiB, more than a block can address; split the primitive");
    }
    for (uint64_t& share : shares) {
        share /= 8;
    }

    const auto records = workshop.allocate<std::byte>((size + tail_bytes + 3) / 4 * 4);
    std::ranges::fill(records.subspan(size), std::byte{0});
    workshop.for_ranges(blocks.size(), blocks_per_task * 16, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Part& part = parts[i / blocks_per_task];
            if (i % blocks_per_task == 0) {
                std::ranges::copy(part.records, records.data() + part.offset);
            }
            blocks[i].words[dgf::Block::user_data] += static_cast<uint32_t>(part.offset);
        }
    });
    return {stream, records, std::move(shares)};
}

} // namespace sp::packed
