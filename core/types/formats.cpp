#include "formats.hpp"

#include <glm/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace sp::types {
namespace {

template <uint32_t components, class Value>
void store_rows(const Value (*rows)[4], size_t count, std::byte* to, size_t stride, const auto& convert) {
    for (size_t i = 0; i < count; ++i, to += stride) {
        decltype(convert(Value{})) element[components];
        std::transform(rows[i], rows[i] + components, element, convert);
        std::memcpy(to, element, sizeof(element));
    }
}

template <class Value>
void store_rows(const Value (*rows)[4], size_t count, uint32_t components, std::byte* to, size_t stride,
                const auto& convert) {
    switch (components) {
    case 1:
        return store_rows<1>(rows, count, to, stride, convert);
    case 2:
        return store_rows<2>(rows, count, to, stride, convert);
    case 3:
        return store_rows<3>(rows, count, to, stride, convert);
    default:
        return store_rows<4>(rows, count, to, stride, convert);
    }
}

template <class Integer>
void store_integers(const float (*rows)[4], size_t count, const sp_format& format, std::byte* to,
                    size_t stride) {
    constexpr double high = std::numeric_limits<Integer>::max();
    const double low =
        std::numeric_limits<Integer>::min() + (format.normalized && std::is_signed_v<Integer> ? 1 : 0);
    const double scale = format.normalized ? high : 1;
    store_rows(rows, count, format.components, to, stride, [=](float value) {
        const double clamped = std::min(high, std::max(low, value * scale)); // NaN becomes `low`
        return static_cast<Integer>(clamped + std::copysign(0.5, clamped));
    });
}

template <class Integer>
void store_low_bits(const uint32_t (*rows)[4], size_t count, uint32_t components, std::byte* to,
                    size_t stride) {
    store_rows(rows, count, components, to, stride,
               [](uint32_t field) { return static_cast<Integer>(field); });
}

} // namespace

uint32_t component_size(uint32_t type) {
    switch (type) {
    case SP_INT8:
    case SP_UINT8:
        return 1;
    case SP_INT16:
    case SP_UINT16:
    case SP_HALF_FLOAT:
        return 2;
    case SP_UINT32:
    case SP_FLOAT:
        return 4;
    default:
        return 0;
    }
}

void store_values(const float (*rows)[4], size_t count, const sp_format& format, std::byte* to,
                  size_t stride) {
    switch (format.component_type) {
    case SP_INT8:
        return store_integers<int8_t>(rows, count, format, to, stride);
    case SP_UINT8:
        return store_integers<uint8_t>(rows, count, format, to, stride);
    case SP_INT16:
        return store_integers<int16_t>(rows, count, format, to, stride);
    case SP_UINT16:
        return store_integers<uint16_t>(rows, count, format, to, stride);
    case SP_UINT32:
        return store_integers<uint32_t>(rows, count, format, to, stride);
    case SP_HALF_FLOAT:
        return store_rows(rows, count, format.components, to, stride, [](float value) {
            return static_cast<uint16_t>(glm::packHalf2x16({std::clamp(value, -65504.0F, 65504.0F), 0.0F}));
        });
    default:
        return store_rows(rows, count, format.components, to, stride, [](float value) { return value; });
    }
}

void store_fields(const uint32_t (*rows)[4], size_t count, const sp_format& format, std::byte* to,
                  size_t stride) {
    switch (component_size(format.component_type)) {
    case 1:
        return store_low_bits<uint8_t>(rows, count, format.components, to, stride);
    case 2:
        return store_low_bits<uint16_t>(rows, count, format.components, to, stride);
    default:
        return store_low_bits<uint32_t>(rows, count, format.components, to, stride);
    }
}

} // namespace sp::types
