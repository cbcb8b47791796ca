#include "preview/player/renderer_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gl/framebuffer.h"
#include "sim/simulation.h"

namespace plume::preview {
namespace {

/// Decimation never leaves an emitter with fewer particles than this.
constexpr double min_decimated_particles = 20'000;
/// The snow cover grows slowly, and showing new snow redraws the whole world.
constexpr double snow_refresh_seconds = 1;

RenderScene render_scene_for(const PreparedScene& prepared, const Camera& camera, Size size) {
    RenderScene render_scene = prepared.render_scene;
    render_scene.camera = camera;
    render_scene.size = size;
    return render_scene;
}

/// Shadow maps are fitted to the camera and the emitters' positions. A draft leaves both out of its key, and keeps
/// stale shadow maps rather than stall a drag.
std::string fit_key_of(const PreparedScene& prepared, const FrameRequest& frame_request) {
    return prepared.positions_key + camera_key_of(frame_request.camera);
}

std::string sized_world_key(const PreparedScene& prepared, Size size) {
    return fmt::format("{} {}x{}", prepared.world_key, size.width, size.height);
}

}  // namespace

bool RendererCache::CachedRenderer::prepare(const std::string& new_world_key, const std::string& new_looks_key,
                                            const std::function<RenderScene()>& make_scene) {
    if (!renderer || new_world_key != world_key) {
        renderer.reset();
        renderer = std::make_unique<Renderer>(make_scene(), rasterizer);
    } else if (new_looks_key != looks_key) {
        renderer->update_scene(make_scene());
    } else {
        return false;
    }
    world_key = new_world_key;
    looks_key = new_looks_key;
    return true;
}

RenderTimings RendererCache::CachedRenderer::draw(const Simulation& simulation, const FrameRequest& frame_request,
                                                  Size size, DisplayFrame& frame) const {
    const RenderTimings before = renderer->timings();
    renderer->set_snow_visible(frame_request.shows_snow);
    renderer->set_camera(frame_request.camera);
    renderer->capture(simulation, frame_request.frame, frame_request.time, frame_request.speed);
    if (keeps_on_device) {
        gl::RenderTarget target(size, gl::Format::rgba8, gl::SamplerMode::linear);
        renderer->draw_into(target);
        frame = {{size}, std::move(target.texture)};
    } else {
        renderer->draw();
        renderer->read(frame.image);
    }
    const RenderTimings after = renderer->timings();
    return {after.world - before.world, after.splats - before.splats, after.rasterizer - before.rasterizer,
            after.post - before.post};
}

bool RendererCache::is_ready_for_clean(const PreparedScene& prepared, const FrameRequest& frame_request) const {
    return full_size_.renderer && full_size_.world_key == sized_world_key(prepared, frame_request.size);
}

bool RendererCache::is_ready_for_exact(const PreparedScene& prepared, const FrameRequest& frame_request) const {
    return is_ready_for_clean(prepared, frame_request) && full_size_fit_key_ == fit_key_of(prepared, frame_request);
}

RendererCache::DrawStats RendererCache::draw_clean(const PreparedScene& prepared, Simulation& simulation,
                                                   const FrameRequest& frame_request, DisplayFrame& frame) {
    // The lights of fires are fitted to the camera and the positions too.
    full_size_.prepare(sized_world_key(prepared, frame_request.size),
                       prepared.looks_key + fit_key_of(prepared, frame_request),
                       [&] { return render_scene_for(prepared, frame_request.camera, frame_request.size); });
    return {full_size_.draw(simulation, frame_request, frame_request.size, frame)};
}

RendererCache::DrawStats RendererCache::draw_exact(const PreparedScene& prepared, Simulation& simulation,
                                                   const FrameRequest& frame_request, DisplayFrame& frame) {
    if (!is_ready_for_exact(prepared, frame_request)) full_size_.renderer.reset();
    full_size_fit_key_ = fit_key_of(prepared, frame_request);
    return draw_clean(prepared, simulation, frame_request, frame);
}

RendererCache::DrawStats RendererCache::draw_draft(const PreparedScene& prepared, Simulation& simulation,
                                                   const FrameRequest& frame_request, DraftQuality quality,
                                                   bool is_dragging, DisplayFrame& frame) {
    const auto scaled = [&](int pixels) {
        return std::max(1, static_cast<int>(std::lround(pixels * quality.resolution_scale)));
    };
    const Size size{scaled(frame_request.size.width), scaled(frame_request.size.height)};
    DrawStats stats;
    std::vector<uint32_t> decimation;
    for (const double particle_count : prepared.peak_counts) {
        const double max_decimation =
            std::clamp<double>(particle_count / min_decimated_particles, 1, quality.decimation);
        stats.decimation =
            std::max(stats.decimation, decimation.emplace_back(std::bit_floor(static_cast<uint32_t>(max_decimation))));
    }

    // The smoke's lighting is fitted to the camera, so a settled camera counts as a change of looks.
    if (!is_dragging) draft_camera_key_ = camera_key_of(frame_request.camera);
    const std::string new_world_key = sized_world_key(prepared, size);
    const std::string new_looks_key =
        fmt::format("{} {} {}", prepared.looks_key, draft_camera_key_, fmt::join(decimation, " "));
    const bool has_changed = draft_.prepare(new_world_key, new_looks_key, [&] {
        RenderScene render_scene = render_scene_for(prepared, frame_request.camera, size);
        for (size_t emitter = 0; emitter < decimation.size(); ++emitter)
            render_scene.emitters[emitter].detail /= decimation[emitter];
        return render_scene;
    });

    const bool reuses_snow = is_snow_cached_ && !has_changed && since_snow_refresh_.seconds() < snow_refresh_seconds;
    if (!reuses_snow) since_snow_refresh_.lap();
    is_snow_cached_ = true;
    draft_.renderer->set_snow_frozen(reuses_snow);

    for (size_t emitter = 0; emitter < decimation.size(); ++emitter)
        simulation.set_decimation(emitter, decimation[emitter]);
    stats.seconds = draft_.draw(simulation, frame_request, size, frame);
    for (size_t emitter = 0; emitter < decimation.size(); ++emitter) simulation.set_decimation(emitter, 1);
    return stats;
}

}  // namespace plume::preview
