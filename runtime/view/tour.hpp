// What `bench` and `flight` look at, and from where.
#pragma once

#include "session.hpp"

#include "scenepress/runtime/canvas.hpp"

namespace scenepress::view {

/// A full turn around the scene or around --eye, or a sway before a wall of --copies that faces +z.
class Tour {
public:
    /// The arguments must outlive it. It serves any form of the scene.
    Tour(const Arguments& arguments, const GpuScene& scene);

    const RenderOptions& options() const { return options_; }
    /// `progress` is from 0 to 1.
    Frame frame_at(const GpuScene& scene, double progress, const Canvas& canvas) const;

private:
    void build_wall(const GpuScene& scene);

    const Arguments& arguments_;
    Box box_;
    RenderOptions options_;
    GpuBuffer copies_;
};

} // namespace scenepress::view
