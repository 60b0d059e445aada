// How failures travel: as an sp::Error within the library, and across a C function as a status and the
// calling thread's message. The host keeps its messages here too, so one `check` serves built-in types and
// plugins'.
#pragma once

#include <scenepress/sdk/host.hpp>

namespace sp::types {

/// Makes a copy of `message`, cut to 511 bytes, the thread's. Returns SP_FAILED.
sp_status fail(const char* message) noexcept;
/// The same without a copy, for text that lasts until the thread fails again.
sp_status fail_with_lasting(const char* message) noexcept;
const char* last_failure() noexcept;

/// Throws the thread's message, and forgets it.
[[noreturn]] void throw_last_failure();

inline void check(sp_status status) {
    if (status != SP_OK) {
        throw_last_failure();
    }
}

inline void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Error(otherwise);
    }
}

/// Runs `work` inside a C function, where exceptions must become a status.
template <class Work>
sp_status guard(const Work& work) noexcept {
    try {
        work();
        return SP_OK;
    } catch (const std::bad_alloc&) {
        return fail("out of memory");
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

/// Runs `work`, and puts `place()` and a colon before the message of any Error that it throws.
template <class Place, class Work>
void located(const Place& place, const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        throw Error(std::string(place()) + ": " + error.what());
    }
}

} // namespace sp::types
