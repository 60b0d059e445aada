#pragma once

#include <concepts>
#include <utility>

namespace sp {

template <class Signature>
class FunctionRef;

/// Like std::function, but never allocates: it points to a lambda, which must outlive it.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <std::invocable<Arguments...> Lambda>
    FunctionRef(const Lambda& lambda)
        : lambda_(&lambda), call_([](const void* target, Arguments... arguments) -> Result {
              return (*static_cast<const Lambda*>(target))(std::forward<Arguments>(arguments)...);
          }) {}

    Result operator()(Arguments... arguments) const {
        return call_(lambda_, std::forward<Arguments>(arguments)...);
    }

private:
    const void* lambda_;
    Result (*call_)(const void*, Arguments...);
};

} // namespace sp
