// Halves the triangles across their longest side, again and again, as a k-d tree does.
#include "divide.hpp"

namespace lod {
namespace {

struct Item {
    glm::vec3 place;
    uint32_t triangle;
};

/// The triangles of a small island all stand at one of its vertices.
std::vector<Item> items_of(const Patch& patch, size_t piece_size) {
    const std::vector<uint32_t> islands = patch.islands(patch.triangles);
    std::vector<uint32_t> sizes(islands.size());
    for (const Triangle& t : patch.triangles) {
        ++sizes[islands[t[0]]];
    }
    std::vector<Item> items(patch.triangles.size());
    for (uint32_t i = 0; i < items.size(); ++i) {
        const auto [a, b, c] = patch.triangles[i];
        items[i] = {sizes[islands[a]] <= piece_size
                        ? patch.positions[islands[a]]
                        : (patch.positions[a] + patch.positions[b] + patch.positions[c]) * (1 / 3.0F),
                    i};
    }
    return items;
}

/// Moves about `share` of the items to the front, and returns how many. `spare` is at least as long.
size_t split(std::span<Item> items, std::span<Item> spare, double share) {
    constexpr size_t sample_size = 128;
    const auto sampled = [&](size_t i) {
        return items[(2 * i + 1) * items.size() / (2 * sample_size)].place;
    };
    sp::Box box;
    for (size_t i = 0; i < sample_size; ++i) {
        box.add(sampled(i));
    }
    const int axis = box.longest_axis();
    std::array<float, sample_size> sample;
    for (size_t i = 0; i < sample_size; ++i) {
        sample[i] = sampled(i)[axis];
    }
    const auto rank = sample.begin() + static_cast<ptrdiff_t>(share * sample_size);
    std::ranges::nth_element(sample, rank);

    size_t front = 0;
    size_t back = 0;
    for (const float plane = *rank; const Item item : items) {
        items[front] = spare[back] = item;
        const size_t is_before = (&item.place.x)[axis] < plane ? 1 : 0;
        front += is_before;
        back += 1 - is_before;
    }
    std::ranges::copy(spare.first(back), items.subspan(front).begin());
    // Where most stand in one place, any cut will do.
    const bool is_lopsided = std::min(front, back) <= items.size() / 16;
    return is_lopsided ? items.size() / 2 : front;
}

void add_pieces(std::span<Item> items, std::span<Item> spare, size_t size, std::vector<uint32_t>& lengths) {
    const size_t count = (items.size() + size / 2) / size;
    if (count < 2) {
        lengths.push_back(static_cast<uint32_t>(items.size()));
        return;
    }
    const size_t front = split(items, spare, static_cast<double>(count >> 1) / static_cast<double>(count));
    add_pieces(items.first(front), spare, size, lengths);
    add_pieces(items.subspan(front), spare, size, lengths);
}

} // namespace

std::vector<uint32_t> divide(Patch& patch, size_t size) {
    if (patch.triangles.size() < size + size / 2) {
        return {static_cast<uint32_t>(patch.triangles.size())};
    }
    std::vector<Item> items = items_of(patch, size);
    std::vector<Item> spare(items.size());
    std::vector<uint32_t> lengths;
    add_pieces(items, spare, size, lengths);
    std::vector<Triangle> sorted(items.size());
    std::ranges::transform(items, sorted.begin(),
                           [&](const Item& item) { return patch.triangles[item.triangle]; });
    patch.triangles = std::move(sorted);
    return lengths;
}

} // namespace lod
