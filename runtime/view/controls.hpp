// The window's panel, keys and mouse, in Dear ImGui.
#pragma once

#include "navigator.hpp"
#include "window.hpp"

namespace scenepress::view {

/// What the user has chosen.
struct Settings {
    Navigator navigator;
    /// What `F` goes back to.
    Navigator home = navigator;
    bool flying = false;
    /// In scene radii a second.
    float speed = 0.5F;
    runtime::DebugView view = runtime::DebugView::shaded;
    runtime::Culling culling;
    float pixel_error = 1;
    runtime::Moment moment;
    bool playing = true;
    /// The share of the width that the first of two files has.
    float split = 0.5F;
    bool show_panel = true;
};

/// What the panel says about one file.
struct Readout {
    std::string name;
    uint64_t triangles = 0;
    uint64_t geometry_bytes = 0;
    uint64_t texture_bytes = 0;
    runtime::SpStatistics counts{};
    double milliseconds = 0;
    bool has_levels = false;
    bool has_overflowed = false;
    std::optional<runtime::StreamingStatistics> streaming;
};

class Controls {
public:
    Controls(const runtime::Device& device, const Window& window);
    /// No frame may be in flight.
    ~Controls();
    Controls(const Controls&) = delete;
    Controls& operator=(const Controls&) = delete;

    /// Applies the input and the time since the last call, and lays out the panel. Returns whether either
    /// may have changed the picture.
    bool update(Settings& settings, std::span<const Readout> files,
                std::span<const runtime::Animation> animations) const;

    /// Draws over the canvas.
    void record(VkCommandBuffer commands, const runtime::Canvas& canvas) const;

private:
    const Window& window_;
    std::string device_name_;
};

} // namespace scenepress::view
