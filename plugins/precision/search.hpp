// Finds where the surfaces of a scene touch or lie just in front of each other, in the world.
#pragma once

#include "contact.hpp"

namespace precision {

/// What was found in one arrangement, or in a part of it.
struct Meeting {
    Arrangement arrangement;
    std::vector<Contact> contacts;
    /// For each shape, leaves in a pile whose contacts would be too many to list.
    std::array<std::vector<Overlaps::Run>, 2> piles;
};

enum class Sought : uint8_t {
    all,
    seams, ///< at least the contacts that have a point of an open edge
};

/// Hands `take` the meetings in batches, so that they need not all exist at once. Their order does not depend
/// on the threads.
void find_meetings(std::span<const Shape> shapes, const Neighborhood& neighborhood, Sought sought,
                   const std::function<void(std::span<Meeting>)>& take);

} // namespace precision
