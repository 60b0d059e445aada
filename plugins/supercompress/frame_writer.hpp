// The other half of the SDK's supercompress/framing.hpp.
#pragma once

#include "entropy_encoder.hpp"

#include <scenepress/supercompress/framing.hpp>

namespace sp::supercompress {

class FrameWriter {
public:
    explicit FrameWriter(Bytes& out) : out_(out) {}

    template <class T>
    void number(T value, [[maybe_unused]] uint32_t largest = UINT32_MAX) {
        auto rest = static_cast<uint64_t>(value);
        assert(rest <= largest);
        for (; rest >= 128; rest >>= 7) {
            out_.push_back(static_cast<std::byte>(rest | 128));
        }
        out_.push_back(static_cast<std::byte>(rest));
    }

    void append(ByteSpan bytes) { out_.insert(out_.end(), bytes.begin(), bytes.end()); }

private:
    Bytes& out_;
};

/// Pads symbols with zeros, so that they can back `memory` bytes.
inline void pad_for(uint64_t memory, Bytes& symbols) {
    symbols.resize(std::max<size_t>(symbols.size(), (memory + max_expansion - 1) / max_expansion));
}

} // namespace sp::supercompress
