#include "scene/forecast.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/memory.h"
#include "scene/faces.h"
#include "scene/scene.h"
#include "scene/trial.h"
#include "sim/air/check.h"
#include "sim/air/limits.h"
#include "sim/simulation.h"

namespace plume {
namespace {

// Measured as the peak resident size on llvmpipe, where OpenGL's buffers are in main memory too.
constexpr double bytes_to_start = 37e6;
constexpr double bytes_for_opengl = 90e6;
constexpr double bytes_per_pixel = 46;
constexpr double bytes_per_pixel_of_world = 235;
constexpr double bytes_for_world = 90e6;
constexpr double bytes_per_cubed_smoke_resolution = 130;
constexpr double bytes_per_collided_face = 800;
constexpr double bytes_per_drawn_face = 600;
constexpr double bytes_per_splat = 108;
constexpr double bytes_per_mote = 20;
/// Allows for particle blocks that are not quite full.
constexpr double block_slack = 1.1;

double bytes_per_particle(const Emitter& emitter, const Look& look, Work work) {
    const double simulated = block_slack * static_cast<double>(block_bytes(emitter)) / block_capacity;
    if (work == Work::simulate || std::holds_alternative<Unseen>(look.draw)) return simulated;
    const double drawn = bytes_per_splat + (look.paint().has_shadows() ? bytes_per_mote : 0);
    return simulated + drawn * static_cast<double>(emitter.weight());
}

double bytes_without_particles(const Scene& scene, const Setup& setup, Work work) {
    double bytes = bytes_to_start + air_cells(setup) * air::bytes_per_cell;
    const FaceCounts faces = count_faces(scene);
    bytes += faces.collided * bytes_per_collided_face;
    if (work == Work::simulate) return bytes;
    bytes += faces.drawn * bytes_per_drawn_face;
    const auto pixels = static_cast<double>(scene.output.size.width) * scene.output.size.height;
    bytes += bytes_for_opengl + pixels * bytes_per_pixel;
    if (std::ranges::any_of(scene.emitters,
                            [](const SceneEmitter& entry) { return entry.look.paint().has_shadows(); })) {
        bytes += bytes_per_cubed_smoke_resolution * std::pow(scene.world.lights.smoke.resolution, 3);
    }
    return bytes + (staging_of(scene).has_world() ? bytes_for_world + pixels * bytes_per_pixel_of_world : 0);
}

/// Whether the emitter's particle count follows from its settings, without simulating.
bool is_foreseeable(const Setup& setup, const Emitter& emitter) {
    return emitter.population || (!emitter.parent && !emitter.flicker && !setup.may_kill(emitter));
}

Forecast forecast_of(const Scene& scene, const Setup& setup, Work work, const std::function<double(size_t)>& count_of) {
    Forecast sum;
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const double count = count_of(index);
        sum.particles += count;
        sum.bytes += count * bytes_per_particle(setup.emitters[index], scene.emitters[index].look, work);
    }
    return sum;
}

/// Rounded to two significant digits, with thousands separators.
std::string rough_count(double count) {
    const double unit = std::pow(10.0, std::max(std::floor(std::log10(std::max(count, 1.0))) - 1, 0.0));
    const std::string digits = fmt::format("{:.0f}", std::round(count / unit) * unit);
    std::string text;
    for (size_t at = 0; at < digits.size(); ++at) {
        if (at > 0 && (digits.size() - at) % 3 == 0) text += ',';
        text += digits[at];
    }
    return text;
}

}  // namespace

std::string Forecast::text() const {
    return fmt::format("about {} particle{} at once{}, and {} to render", rough_count(particles),
                       std::round(particles) == 1 ? "" : "s", is_rough ? " if no collider kills or spawns any" : "",
                       bytes_text(bytes));
}

Forecast forecast(const Scene& scene) {
    const Setup setup = setup_of(scene);
    Forecast peak;
    const auto take_peak = [&](const TrialFrame& frame) {
        const Forecast now = forecast_of(scene, setup, Work::render, [&](size_t emitter) {
            return static_cast<double>(frame.simulation.share_of(emitter).rows) * frame.weights[emitter];
        });
        peak = {std::max(peak.particles, now.particles), std::max(peak.bytes, now.bytes)};
        return true;
    };
    const bool has_formula =
        std::ranges::all_of(setup.emitters, [&](const Emitter& emitter) { return is_foreseeable(setup, emitter); });
    if (has_formula || !run_trial(scene, take_peak)) {
        peak = forecast_of(scene, setup, Work::render, [&](size_t emitter) {
            return expected_particles(setup, setup.emitters[emitter], scene.duration);
        });
        peak.is_rough = !has_formula && !setup.colliders.empty();
    }
    peak.bytes += bytes_without_particles(scene, setup, Work::render);
    return peak;
}

void refuse_if_too_large(const Scene& scene, double end_time, Work work, double spare_bytes) {
    const Setup setup = setup_of(scene);
    const Forecast least = forecast_of(scene, setup, work, [&](size_t index) {
        const Emitter& emitter = setup.emitters[index];
        return is_foreseeable(setup, emitter) ? expected_particles(setup, emitter, end_time) : 0;
    });
    const double bytes = least.bytes + bytes_without_particles(scene, setup, work);
    // Emitters may peak at different times, so a borderline case is left to the check at each large allocation.
    constexpr double doubt = 0.9;
    if (doubt * (bytes - bytes_to_start) <= spare_bytes) return;
    throw MachineError(fmt::format("out of memory: the scene needs about {} and {} is free; lower --detail{}",
                                   bytes_text(bytes), bytes_text(spare_bytes),
                                   work == Work::render ? " or --size" : ""));
}

}  // namespace plume
