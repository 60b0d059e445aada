// Parallel loops whose results do not depend on the number of threads.
#pragma once

#include <scenepress/sdk/buffer.hpp>

#include <atomic>
#include <functional>
#include <numeric>
#include <vector>

namespace common {

/// Elements per task, where each takes a few nanoseconds.
inline constexpr size_t grain = 16384;

/// `body(begin, end)` for each range of `grain` elements.
template <class Body>
auto map_ranges(size_t count, const Body& body) {
    std::vector<std::invoke_result_t<Body, size_t, size_t>> results((count + grain - 1) / grain);
    sp::parallel_for(count, grain,
                     [&](size_t begin, size_t end) { results[begin / grain] = body(begin, end); });
    return results;
}

/// Combines the ranges' results in order, starting from a default-constructed one.
template <class Body, class Combine = std::plus<>>
auto reduce_ranges(size_t count, const Body& body, const Combine& combine = {}) {
    const auto results = map_ranges(count, body);
    return std::accumulate(results.begin(), results.end(), typename decltype(results)::value_type{}, combine);
}

template <class Body>
void for_each_index(size_t count, const Body& body) {
    sp::parallel_for(count, grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            body(i);
        }
    });
}

/// The array of `make(i)`.
template <class Make>
auto generate(size_t count, const Make& make) {
    const sp::Array<std::invoke_result_t<Make, size_t>> values(count);
    for_each_index(count, [&](size_t i) { values[i] = make(i); });
    return values;
}

template <class Test>
std::vector<size_t> count_by_range(size_t count, const Test& test) {
    return map_ranges(count, [&](size_t begin, size_t end) {
        size_t passed = 0;
        for (size_t i = begin; i < end; ++i) {
            passed += test(i) ? 1 : 0;
        }
        return passed;
    });
}

template <class Test>
size_t count_if(size_t count, const Test& test) {
    const std::vector<size_t> counts = count_by_range(count, test);
    return std::reduce(counts.begin(), counts.end());
}

/// The indices that pass `test`, in order.
template <class Test>
sp::Array<uint32_t> select(size_t count, const Test& test) {
    std::vector<size_t> starts = count_by_range(count, test);
    starts.push_back(0);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), size_t{0});
    const sp::Array<uint32_t> selected(starts.back());
    sp::parallel_for(count, grain, [&](size_t begin, size_t) {
        const size_t end = starts[begin / grain + 1];
        for (size_t i = begin, next = starts[begin / grain]; next < end; ++i) {
            selected[next] = static_cast<uint32_t>(i);
            next += test(i) ? 1 : 0;
        }
    });
    return selected;
}

/// For a place that several threads may write.
template <class T>
void store(T& place, std::type_identity_t<T> value) {
    std::atomic_ref(place).store(value, std::memory_order_relaxed);
}

} // namespace common
