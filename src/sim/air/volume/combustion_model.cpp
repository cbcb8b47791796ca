#include "sim/air/volume/combustion_model.h"

#include <algorithm>
#include <cmath>

#include "core/math/portable_math.h"
#include "geometry/volume/volume.h"
#include "sim/air/sources/source_size.h"

namespace plume::air {
namespace {

constexpr double gravity = 9.81;

double peak(const Value& value) {
    return value.bounds().max.x;
}

/// The extremes over an air's sources.
struct SourceSummary {
    double fire_width = 0;
    double width = 0;
    double smoke = 0;
    double speed = 0;
    bool has_color = false;

    explicit SourceSummary(const Air& air) {
        for (const AirSource& source : air.sources) {
            const double own_width = source_width(source, air.cell);
            const double strength = peak(source.strength);
            if (peak(source.fuel) > 0) fire_width = std::max(fire_width, own_width);
            width = std::max(width, own_width);
            smoke = std::max(smoke, strength * peak(source.smoke));
            has_color = has_color || source.color.has_value();
            speed = std::max(speed, std::sqrt(strength * std::abs(peak(source.heat)) * own_width));
            if (!source.velocity) continue;
            const Bounds velocities = source.velocity->bounds();
            speed = std::max(speed, 0.5 * strength * max_component(glm::max(-velocities.min, velocities.max)));
        }
        width = burns() ? fire_width : std::max(width, air.cell);
    }

    bool burns() const { return fire_width > 0; }
};

/// From 0 for a laminar flame, towards 1.
double turbulent_fraction(double width) {
    return width / (width + laminar_width);
}

/// The time that gas takes to rise to the flames' tips, fitted to simulated pool fires. Laminar gas accelerates all the
/// way, and turbulent gas soon reaches a steady speed.
double rise_time(double height, double width, double lift) {
    return 2.72 * std::sqrt(width / lift) *
           portable::pow(height / (1.45 * width), 0.5 + 0.42 * turbulent_fraction(width));
}

}  // namespace

double natural_flame_height(double width) {
    return 2.1 * portable::pow(width, 0.85);
}

CombustionModel::CombustionModel(const Air& air) {
    constexpr double ambient_kelvin = 300;
    const VolumeSettings& settings = *air.volume;
    const SourceSummary sources(air);
    channels = 1 + (sources.has_color ? VolumeChannel::blue
                                      : (sources.burns() ? VolumeChannel::flame : VolumeChannel::density));
    width = sources.width;
    const double scale = settings.scale;
    const double true_width = width / scale;
    lift = gravity * settings.buoyancy * scale;  // with which a pool fire puffs as fast as a real one
    speed = std::max(sources.speed,
                     std::sqrt(width * (sources.burns() ? std::max(lift, gravity * scale) : 0.09 * gravity * scale)));

    const double height = settings.flame_height.value_or(scale * natural_flame_height(true_width));
    const double burn_time =
        settings.burn_time.value_or(rise_time(height / scale, true_width, std::max(lift / scale, 1.0)));
    burn_rate = 1 / burn_time;
    flame_kelvin = settings.temperature - ambient_kelvin;
    // The constants below were chosen by eye, beside photographs.
    radiation = 3.4 / (burn_time * settings.afterglow);
    conduction = 0.4 / (burn_time * settings.afterglow);
    expansion_per_fuel = 0.5 * settings.expansion;

    // Soot is a property of the fuel and not of the fire's size, so a match is clean and a house smokes heavily.
    soot_per_fuel = 0.75 * settings.soot / scale;
    const double soot_depth = soot_per_fuel * width;
    sootiness = soot_depth / (soot_depth + 8);
    heat_per_fuel = 1 / glm::mix(1 / 13.0, 1 / 2.4, sootiness);
    typical_density = std::max({sources.smoke, sources.burns() ? soot_per_fuel : 0, 1e-3 / width});
    min_density = 0.004 / max_component(air.size);
    dissipation = settings.dissipation.value_or(0.1 / std::sqrt(true_width));

    viscosity = (sources.burns() ? 2e-4 : 1.5e-5) * scale * scale;  // of air at 1400 K, and at 300 K
    // Molecular diffusion gives a small flame its tip. In a larger one it would only blur what the grid can hold.
    const double laminar = std::max(1 - true_width / laminar_width, 0.0);
    diffusivity = 0.1 * viscosity * laminar;
    wildness = settings.wildness * turbulent_fraction(true_width) * (1 - laminar);

    material.albedo = settings.color ? settings.color->rgb : Vec3(sources.burns() ? 0.08 : 0.75);
    material.sheet_density = static_cast<float>(glm::mix(5.0, 2.0, laminar) / width);
    // Diffusion spreads a laminar flame's glow through its whole body.
    material.sheet_width = static_cast<float>(glm::mix(0.16, 0.7, laminar));
    material.sheet_temperature = static_cast<float>(0.68 * flame_kelvin);
    // An opaque fire is many times brighter than a clear one. This takes up some of that, as a camera would.
    const double exposure = std::max(1.5 - 2.2 * sootiness, 0.5);
    material.glow = flame_palette(settings.flame_color) * static_cast<float>(settings.brightness * exposure);
}

}  // namespace plume::air
