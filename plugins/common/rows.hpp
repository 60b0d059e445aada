// Hashing and grouping elements by their bytes.
#pragma once

#include "parallel.hpp"

#include <scenepress/sdk/primitive.hpp>

#include <hwy/cache_control.h>

#include <array>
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
            if (stream.is_attribute()) {
                add(stream.buffer, primitive.layout(stream.name).stride);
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
                    hash = mix(hash, load<Word>(place));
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
                difference |= load<Word>(column + a * stride) ^ load<Word>(column + b * stride);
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
    static Word load(const std::byte* place) {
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

/// A hash table that many threads fill, and that ends with the first of each set of equal rows.
class RowTable {
public:
    RowTable(const Rows& rows, size_t count)
        : rows_(rows),
          slots_(generate(std::min<size_t>(count * 2 + 1, UINT32_MAX), [](size_t) { return empty; })) {}

    /// Of each two equal rows that meet, `earlier` is set for the later one.
    void insert(size_t begin, size_t end, std::span<uint32_t> earlier) const {
        std::array<uint64_t, 128> storage{};
        for (size_t first = begin; first < end; first += storage.size()) {
            const std::span hashes(storage.data(), std::min(storage.size(), end - first));
            rows_.hash(first, hashes);
            for (uint64_t& hash : hashes) {
                hash = mix(hash, 0) >> 32;
                hwy::Prefetch(&slots_[home(hash)]);
            }
            for (size_t i = 0; i < hashes.size(); ++i) {
                insert_row(static_cast<uint32_t>(first + i), hashes[i], earlier);
            }
        }
    }

private:
    static constexpr uint64_t empty = UINT64_MAX;

    size_t home(uint64_t hash) const { return hash * slots_.size() >> 32; }

    void insert_row(uint32_t row, uint64_t hash, std::span<uint32_t> earlier) const {
        for (size_t place = home(hash);;) {
            const std::atomic_ref slot(slots_[place]);
            uint64_t entry = slot.load(std::memory_order_relaxed);
            const auto other = static_cast<uint32_t>(entry);
            if (entry != empty && (entry >> 32 != hash || !rows_.equal(row, other))) {
                place = place + 1 == slots_.size() ? 0 : place + 1;
            } else if (other < row) {
                earlier[row] = other;
                return;
            } else if (slot.compare_exchange_weak(entry, hash << 32 | row, std::memory_order_relaxed)) {
                if (entry != empty) {
                    earlier[other] = row;
                }
                return;
            }
        }
    }

    const Rows& rows_;
    sp::Array<uint64_t> slots_; ///< a hash above a row's number
};

/// For each row, the number of the first row that has the same bytes.
inline sp::Array<uint32_t> first_equal(const Rows& rows, size_t count) {
    const auto first = generate(count, [](size_t row) { return static_cast<uint32_t>(row); });
    const RowTable table(rows, count);
    sp::parallel_for(count, grain, [&](size_t begin, size_t end) { table.insert(begin, end, first); });

    const auto earlier = [&](size_t row) {
        return std::atomic_ref(first[row]).load(std::memory_order_relaxed);
    };
    for_each_index(count, [&](size_t row) {
        for (uint32_t link = earlier(row); earlier(link) != link;) {
            link = earlier(link);
            store(first[row], link);
        }
    });
    return first;
}

} // namespace common
