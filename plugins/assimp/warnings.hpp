#pragma once

#include <scenepress/sdk.hpp>

#include <set>

namespace formats {

/// While it lives, Assimp's warnings on this thread become ours.
class WarningNotes {
public:
    explicit WarningNotes(const sp::Call& call);
    ~WarningNotes();
    WarningNotes(const WarningNotes&) = delete;
    WarningNotes& operator=(const WarningNotes&) = delete;

    void add(const char* warning);

private:
    const sp::Call& call_;
    WarningNotes* outer_;
    std::set<std::string> shown_;
};

/// Drops this thread's warnings while it lives.
class MutedWarnings {
public:
    MutedWarnings();
    ~MutedWarnings();
    MutedWarnings(const MutedWarnings&) = delete;
    MutedWarnings& operator=(const MutedWarnings&) = delete;

private:
    WarningNotes* outer_;
};

} // namespace formats
