// A k-d tree whose points can be taken out and put back.
#pragma once

#include <scenepress/sdk/host.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace verify {

class PointTree {
public:
    static constexpr size_t dimensions = 9;
    using Point = std::array<float, dimensions>;

    struct Item {
        Point point;
        uint32_t id;
        bool present = true;
    };

    struct Range {
        Point low;
        Point high;
    };

    enum class Choice { leave, leave_and_stop, take, take_and_stop };

    /// Nodes split where their points spread most, measured in `units`.
    PointTree(std::vector<Item> items, const Point& units)
        : items_(std::move(items)), nodes_(2 * std::bit_ceil(items_.size() / leaf_size + 1)) {
        build(root(), units);
    }

    /// Offers the id of each point in the range to `choose`. Returns whether it stopped.
    template <class Choose>
    bool take(const Range& range, const Choose& choose) {
        return take(root(), range, choose);
    }

    /// Safe from many threads at once, while none takes a point.
    bool has_any(const Range& range) {
        return take(range, [](uint32_t) { return Choice::leave_and_stop; });
    }

    /// The points taken so far stay out for good.
    void forget_taken() { taken_.clear(); }

    void put_back_taken() {
        for (const size_t item : taken_) {
            set_present(item, true);
        }
        taken_.clear();
    }

private:
    static constexpr size_t leaf_size = 8;
    static constexpr size_t points_per_task = 8192;

    struct Node {
        float split = 0;
        uint32_t axis = 0;
        uint32_t present = 0;
    };

    struct Place {
        size_t node, begin, end;

        bool is_leaf() const { return end - begin <= leaf_size; }
        size_t middle() const { return (begin + end) / 2; }
        Place left() const { return {node * 2, begin, middle()}; }
        Place right() const { return {node * 2 + 1, middle(), end}; }
    };

    Place root() const { return {1, 0, items_.size()}; }

    uint32_t widest_axis(Place place, const Point& units) const {
        Range range{items_[place.begin].point, items_[place.begin].point};
        const size_t stride = (place.end - place.begin) / 64 + 1; // a sample is enough
        for (size_t i = place.begin; i < place.end; i += stride) {
            for (size_t axis = 0; axis < dimensions; ++axis) {
                range.low[axis] = std::min(range.low[axis], items_[i].point[axis]);
                range.high[axis] = std::max(range.high[axis], items_[i].point[axis]);
            }
        }
        std::array<double, dimensions> spread{};
        for (size_t axis = 0; axis < dimensions; ++axis) {
            spread[axis] = (double{range.high[axis]} - range.low[axis]) / std::max(units[axis], 1e-37f);
        }
        return static_cast<uint32_t>(std::ranges::max_element(spread) - spread.begin());
    }

    void build(Place place, const Point& units) {
        Node& node = nodes_[place.node];
        node.present = static_cast<uint32_t>(place.end - place.begin);
        if (place.is_leaf()) {
            return;
        }
        node.axis = widest_axis(place, units);
        std::ranges::nth_element(items_.data() + place.begin, items_.data() + place.middle(),
                                 items_.data() + place.end, {},
                                 [axis = node.axis](const Item& item) { return item.point[axis]; });
        node.split = items_[place.middle()].point[node.axis];
        if (place.end - place.begin > points_per_task) {
            sp::parallel_each(2, [&](size_t half) { build(half ? place.right() : place.left(), units); });
        } else {
            build(place.left(), units);
            build(place.right(), units);
        }
    }

    void set_present(size_t item, bool present) {
        items_[item].present = present;
        for (Place place = root();; place = item < place.middle() ? place.left() : place.right()) {
            nodes_[place.node].present += present ? 1 : -1;
            if (place.is_leaf()) {
                return;
            }
        }
    }

    static bool contains(const Range& range, const Point& point) {
        for (size_t axis = 0; axis < dimensions; ++axis) {
            if (point[axis] < range.low[axis] || point[axis] > range.high[axis]) {
                return false;
            }
        }
        return true;
    }

    template <class Choose>
    bool take(Place place, const Range& range, const Choose& choose) {
        const Node& node = nodes_[place.node];
        if (node.present == 0) {
            return false;
        }
        if (!place.is_leaf()) {
            return (range.low[node.axis] <= node.split && take(place.left(), range, choose)) ||
                   (range.high[node.axis] >= node.split && take(place.right(), range, choose));
        }
        for (size_t i = place.begin; i < place.end; ++i) {
            const Choice choice =
                items_[i].present && contains(range, items_[i].point) ? choose(items_[i].id) : Choice::leave;
            if (choice == Choice::take || choice == Choice::take_and_stop) {
                set_present(i, false);
                taken_.push_back(i);
            }
            if (choice == Choice::leave_and_stop || choice == Choice::take_and_stop) {
                return true;
            }
        }
        return false;
    }

    std::vector<Item> items_;
    std::vector<Node> nodes_;
    std::vector<size_t> taken_;
};

} // namespace verify
