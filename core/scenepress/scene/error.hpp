#pragma once

#include <stdexcept>
#include <string>

namespace scenepress {

/// Bad input or a failed check. The message reads `file: place: cause`.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs `work`, and puts `place()` and a colon before the message of any Error that it throws.
template <class Place, class Work>
decltype(auto) located(const Place& place, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(std::string(place()) + ": " + error.what());
    }
}

} // namespace scenepress
