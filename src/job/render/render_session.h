#pragma once

#include <functional>

#include "core/stopwatch.h"
#include "gl/context.h"
#include "job/render/render_job.h"
#include "job/simulation_driver.h"
#include "job/stats.h"
#include "scene/retime.h"

namespace plume {

/// The frame loop that a render and a flipbook share: a GL context, a renderer, a simulation and their statistics.
class RenderSession {
public:
    /// `clock` was started with the job.
    RenderSession(const RenderJob& job, const Scene& scene, PixelFormats formats, Stopwatch clock,
                  const JobContext& context);

    /// Each takes the number of a frame or of a flipbook cell.
    struct Callbacks {
        std::function<double(int64_t)> time_of;  ///< In the clip.
        /// Optional. Called while the simulation is at the image's time, with that time and the clip's speed.
        std::function<void(int64_t, const Simulation&, double, double)> on_capture;
        /// Must read the image back from the renderer.
        std::function<void(int64_t)> on_drawn;
        /// Saves the finished frames, from another thread, if the job is cancelled during a slow frame.
        std::function<void()> save_partial;
    };
    /// Draws each image while the simulation advances to the next, which with enough threads is captured then too.
    /// Returns early when cancelled.
    void draw(const FrameSet& numbers, const Callbacks& callbacks);

    Renderer& renderer() { return renderer_; }
    /// Such as "llvmpipe with the cpu splatter", as frame metadata records it. Equal strings mean identical pixels.
    std::string device() const;
    /// Writes the `--stats` file, and reports that `what` went to `outputs`.
    void report(const std::vector<std::string>& outputs, std::string_view what, double encode_seconds);

private:
    Stopwatch clock_;
    JobContext context_;
    FrameRate fps_;
    Retime retime_;
    gl::Context gl_context_;
    Renderer renderer_;
    SimulationDriver driver_;
    StatsFile stats_file_;
    std::optional<CheckpointFolder> checkpoints_;
    int64_t frames_read_ = 0;
};

}  // namespace plume
