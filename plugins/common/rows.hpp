// Hashing and grouping elements by their bytes.
#pragma once

#include "parallel.hpp"

#include <scenepress/sdk/primitive.hpp>

#include <hwy/cache_control.h>

#include <array>
#include <bit>
#include <cstring>

namespace common {

inline uint64_t mix(uint64_t hash, uint64_t word) {
    const uint64_t product = (hash ^ word) * 0x9e3779b97f4a7c15;
    return product ^ (product >> 29);
}

/// A table whose columns are arrays of equal length.
class Rows {
public:
    Rows() = default;
    Rows(const sp::Buffer& buffer, size_t stride) { add(buffer, stride); }

    /// A row for each vertex, with all of its attributes.
    explicit Rows(const sp::PrimitiveView& primitive) {
        for (const sp::Stream& stream : primitive.streams()) {
            const size_t stride = stream.is_attribute() ? primitive.layout(stream.name).stride : 0;
            const auto is_same = [&](const Column& c) { // as a normal and its tangent are
                return c.buffer.data() == stream.buffer.data() && c.stride == stride;
            };
            if (stride > 0 && std::ranges::none_of(columns_, is_same)) {
                add(stream.buffer, stride);
            }
        }
    }

    void add(const sp::Buffer& buffer, size_t stride) { columns_.push_back({buffer, stride}); }

    /// Of the rows from `first` on.
    void hash(size_t first, std::span<uint64_t> hashes) const {
        std::ranges::fill(hashes, 1);
        for (const auto& [buffer, stride] : columns_) {
            for_each_word(stride, [&]<class Word>(size_t offset, Word) {
                const std::byte* place = buffer.data() + first * stride + offset;
                for (uint64_t& hash : hashes) {
                    hash = mix(hash, read<Word>(place));
                    place += stride;
                }
            });
        }
    }

    bool equal(size_t a, size_t b) const {
        uint64_t difference = 0;
        for (const auto& [buffer, stride] : columns_) {
            for_each_word(stride, [&]<class Word>(size_t offset, Word) {
                const std::byte* column = buffer.data() + offset;
                difference |= read<Word>(column + a * stride) ^ read<Word>(column + b * stride);
            });
        }
        return difference == 0;
    }

private:
    struct Column {
        sp::Buffer buffer;
        size_t stride;
    };

    template <class Word>
    static Word read(const std::byte* place) {
        Word word = 0;
        std::memcpy(&word, place, sizeof(word));
        return word;
    }

    template <class Visit>
    static void for_each_word(size_t size, const Visit& visit) {
        size_t offset = 0;
        for (; offset + 8 <= size; offset += 8) {
            visit(offset, uint64_t{});
        }
        if (offset + 4 <= size) {
            visit(offset, uint32_t{});
            offset += 4;
        }
        for (; offset < size; ++offset) {
            visit(offset, uint8_t{});
        }
    }

    std::vector<Column> columns_;
};

/// A hash table that ends with the first of each set of equal rows. If `shared`, many threads may fill it.
template <bool shared>
class RowTable {
public:
    /// Small tables are emptier, which saves mispredicted branches; large ones save memory.
    RowTable(const Rows& rows, size_t count)
        : rows_(rows), row_mask_(static_cast<uint32_t>((uint64_t{1} << std::bit_width(count)) - 1)),
          slots_(filled(std::min<size_t>(count * (shared ? 2 : 6) + 1, UINT32_MAX), empty)) {}

    /// Of each two equal rows that meet, `earlier` is set for the later one.
    void insert(size_t begin, size_t end, std::span<uint32_t> earlier) const {
        std::array<uint64_t, 128> storage{};
        for (size_t first = begin; first < end; first += storage.size()) {
            const std::span hashes(storage.data(), std::min(storage.size(), end - first));
            rows_.hash(first, hashes);
            for (uint64_t& hash : hashes) {
                hash = mix(hash, 0);
                hwy::Prefetch(&slots_[home(hash)]);
            }
            for (size_t i = 0; i < hashes.size(); ++i) {
                insert_row(static_cast<uint32_t>(first + i), hashes[i], earlier);
            }
        }
    }

private:
    static constexpr uint32_t empty = UINT32_MAX;

    size_t home(uint64_t hash) const { return (hash >> 32) * slots_.size() >> 32; }

    static bool replace(uint32_t& slot, uint32_t expected, uint32_t entry) {
        if constexpr (shared) {
            return std::atomic_ref(slot).compare_exchange_weak(expected, entry, std::memory_order_relaxed);
        }
        slot = entry;
        return true;
    }

    void insert_row(uint32_t row, uint64_t hash, std::span<uint32_t> earlier) const {
        const uint32_t tag = static_cast<uint32_t>(hash) & ~row_mask_;
        for (size_t place = home(hash);;) {
            const uint32_t entry = load(slots_[place]);
            const uint32_t other = entry & row_mask_;
            if (entry != empty && (entry - other != tag || !rows_.equal(row, other))) {
                place = place + 1 == slots_.size() ? 0 : place + 1;
            } else if (other < row) {
                earlier[row] = other;
                return;
            } else if (replace(slots_[place], entry, tag | row)) {
                if (entry != empty) {
                    earlier[other] = row;
                }
                return;
            }
        }
    }

    const Rows& rows_;
    uint32_t row_mask_;
    sp::Array<uint32_t> slots_; ///< a row's number, below as many bits of its hash as there is room for
};

/// For each row, the number of the first row that has the same bytes.
inline sp::Array<uint32_t> first_equal(const Rows& rows, size_t count) {
    const auto first = generate(count, [](size_t row) { return static_cast<uint32_t>(row); });
    if (count <= 4 * grain) {
        RowTable<false>(rows, count).insert(0, count, first);
        return first;
    }
    const RowTable<true> table(rows, count);
    sp::parallel_for(count, grain, [&](size_t begin, size_t end) { table.insert(begin, end, first); });

    // A thread may have met a row before an equal one with a lower number was in.
    for_each_index(count, [links = first.data()](size_t row) {
        for (uint32_t link = load(links[row]); load(links[link]) != link;) {
            link = load(links[link]);
            store(links[row], link);
        }
    });
    return first;
}

} // namespace common
