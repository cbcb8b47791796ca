#include "preview/projector.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/simulation.h"

namespace plume::preview {
namespace {

/// Decimation never leaves an emitter with fewer particles than this.
constexpr double smallest_crowd = 20'000;
/// Snow grows slowly, and showing new snow redraws the whole world.
constexpr double seconds_between_snows = 1;
/// Supersampling the world causes a stall, so it waits until the camera and the draft quality have settled.
constexpr int64_t frames_before_fine_world = 30;

Staging staged(const Take& take, const Camera& camera, Size size) {
    Staging staging = take.staging;
    staging.camera = camera;
    staging.size = size;
    return staging;
}

std::string exact_world_key(const Take& take, const Sight& sight) {
    return fmt::format("{} {} {} {}x{}", take.world_key, take.places_key, key_of(sight.camera), sight.size.width,
                       sight.size.height);
}

}  // namespace

bool Projector::Rig::prepare(const std::string& world, const std::string& looks,
                             const std::function<Staging()>& staging) {
    if (!renderer || world != world_key) {
        renderer.reset();
        renderer = std::make_unique<Renderer>(staging(), Splatter::automatic);
    } else if (looks != looks_key) {
        renderer->restage(staging());
    } else {
        return false;
    }
    world_key = world;
    looks_key = looks;
    return true;
}

Renderer::Seconds Projector::Rig::draw(const Simulation& simulation, const Sight& sight, Image& image) const {
    const Renderer::Seconds before = renderer->seconds();
    renderer->show_snow(sight.shows_snow);
    renderer->capture(simulation, sight.frame, sight.time);
    renderer->draw();
    renderer->read(image);
    const Renderer::Seconds after = renderer->seconds();
    return {after.world - before.world, after.splats - before.splats, after.splatter - before.splatter,
            after.passes - before.passes};
}

bool Projector::is_ready_for_exact(const Take& take, const Sight& sight) const {
    return exact_.renderer && exact_.world_key == exact_world_key(take, sight);
}

bool Projector::lacks_fine_world(const Take& take, const Sight& sight) const {
    return take.staging.has_world() && take.staging.world.is_still() && sight.camera.is_still() &&
           fine_world_key_ != exact_world_key(take, sight);
}

Projector::Figures Projector::draw_full(const Take& take, Simulation& simulation, const Sight& sight, bool is_draft,
                                        Image& image) {
    const std::string world = exact_world_key(take, sight);
    exact_.prepare(world, take.looks_key, [&] { return staged(take, sight.camera, sight.size); });
    exact_.renderer->set_draft(is_draft);
    fine_world_key_ = is_draft ? "" : world;
    return {exact_.draw(simulation, sight, image)};
}

Projector::Figures Projector::draw_exact(const Take& take, Simulation& simulation, const Sight& sight, Image& image) {
    return draw_full(take, simulation, sight, false, image);
}

Projector::Figures Projector::draw_sharp(const Take& take, Simulation& simulation, const Sight& sight, Image& image) {
    return draw_full(take, simulation, sight, true, image);
}

Projector::Figures Projector::draw_quick(const Take& take, Simulation& simulation, const Sight& sight,
                                         Coarseness coarseness, Outlook outlook, Image& image) {
    const auto scaled = [&](int pixels) {
        return std::max(1, static_cast<int>(std::lround(pixels * coarseness.scale)));
    };
    const Size size{scaled(sight.size.width), scaled(sight.size.height)};
    Figures figures;
    std::vector<uint32_t> one_in;
    for (const double crowd : take.crowds) {
        const double most = std::clamp<double>(crowd / smallest_crowd, 1, coarseness.one_in);
        figures.one_in = std::max(figures.one_in, one_in.emplace_back(std::bit_floor(static_cast<uint32_t>(most))));
    }

    if (outlook != Outlook::dragged) quick_camera_key_ = key_of(sight.camera);
    const std::string world = fmt::format("{} {}x{}", take.world_key, size.width, size.height);
    const std::string looks = fmt::format("{} {} {}", take.looks_key, quick_camera_key_, fmt::join(one_in, " "));
    const bool is_new = quick_.prepare(world, looks, [&] {
        Staging staging = staged(take, sight.camera, size);
        for (size_t emitter = 0; emitter < one_in.size(); ++emitter) staging.cast[emitter].detail /= one_in[emitter];
        return staging;
    });

    const bool holds_snow = has_snow_ && !is_new && since_snow_.seconds() < seconds_between_snows;
    if (!holds_snow) since_snow_.lap();
    has_snow_ = true;
    quick_.renderer->hold_snow(holds_snow);
    quick_.renderer->set_camera(sight.camera);
    const std::string picture = world + key_of(sight.camera);
    const bool has_moved = std::exchange(quick_picture_key_, picture) != picture;
    frames_at_rest_ = has_moved ? 0 : frames_at_rest_ + (outlook == Outlook::steady ? 1 : 0);
    quick_.renderer->set_draft(frames_at_rest_ < frames_before_fine_world || simulation.snow() != nullptr ||
                               !sight.camera.is_still());

    for (size_t emitter = 0; emitter < one_in.size(); ++emitter) simulation.show_one_in(emitter, one_in[emitter]);
    figures.seconds = quick_.draw(simulation, sight, image);
    for (size_t emitter = 0; emitter < one_in.size(); ++emitter) simulation.show_one_in(emitter, 1);
    return figures;
}

}  // namespace plume::preview
