#include "sim/air/sources/source_path.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "geometry/model/animated_surface.h"
#include "sim/air/sources/shape_distance.h"

namespace plume::air {

SourcePath::SourcePath(const AirSource& settings)
    : attach_(settings.attach),
      position_(settings.position),
      rotation_(settings.rotation),
      strength_(settings.strength) {
    if (settings.surface() != nullptr) model_ = std::get<ModelSurface>(*settings.shape);
    if (settings.shape) {
        const Bounds bounds = shape_bounds(*settings.shape);
        metres_per_degree_ = glm::length(glm::max(-bounds.min, bounds.max)) * std::numbers::pi / 180;
    }
    const auto add_key_times = [this](const Value& value) {
        if (!value.curve) return;
        for (const CurveKey& key : value.curve->keys) key_times_.push_back(key.x);
    };
    add_key_times(settings.position);
    add_key_times(settings.rotation);
    if (settings.velocity) add_key_times(*settings.velocity);
    for (const Value* value :
         {&settings.radius, &settings.heat, &settings.expansion, &settings.strength, &settings.fuel, &settings.smoke})
        add_key_times(*value);
    std::ranges::sort(key_times_);
}

Pose SourcePath::pose_at(double time) const {
    const Pose own{euler_rotation(rotation_.at(time)), position_.at(time)};
    return attach_.frame ? attach_.at(time) * own : own;
}

Vec3 SourcePath::velocity_at(double time) const {
    Vec3 velocity = position_.derivative_at(time);
    if (model_) {
        constexpr double seconds = 1e-3;
        const auto center_at = [this](double instant) {
            const std::vector<Vec3> vertices = model_->surface->vertices_at(instant);
            return std::accumulate(vertices.begin(), vertices.end(), Vec3(0.0)) / static_cast<double>(vertices.size());
        };
        velocity += (center_at(time + seconds) - center_at(time)) / seconds;
    }
    return attach_.frame ? to_world(velocity, time) + attach_.frame->velocity_of(position_.at(time), time) : velocity;
}

double SourcePath::carried_speed(double time, double seconds) const {
    double speed = 0;
    if (model_) {
        const std::vector<Vec3> from = model_->surface->vertices_at(time);
        const std::vector<Vec3> to = model_->surface->vertices_at(time + seconds);
        for (size_t index = 0; index < to.size(); ++index)
            speed = std::max(speed, glm::distance(from[index], to[index]) / seconds);
    }
    if (!attach_.frame) return speed;
    const double middle = time + seconds / 2;
    const Pose rate = attach_.frame->derivative_at(middle);
    const double radians_per_second = std::max(glm::length(rate.rotation[0]), glm::length(rate.rotation[1]));
    return speed + glm::length(rate.to_world(position_.at(middle))) +
           metres_per_degree_ * glm::degrees(radians_per_second);
}

template <class Visit>
void SourcePath::for_each_piece(double time, double seconds, const Visit& visit) const {
    // A key that misses the start or the end of a step only by rounding makes no piece.
    const double shortest = 1e-6 * seconds;
    for (auto key = std::ranges::upper_bound(key_times_, time); key != key_times_.end(); ++key) {
        const double length = *key - time;
        if (length > seconds - shortest) break;
        if (length < shortest) continue;
        visit(time, length);
        time = *key;
        seconds -= length;
    }
    visit(time, seconds);
}

double SourcePath::travel_between_keys(double time, double seconds) const {
    if (strength_.at(time + seconds / 2).x <= 0) return 0;
    double speed = 0;
    for (const double fraction : {0.1, 0.5, 0.9}) {
        const double instant = time + fraction * seconds;
        speed = std::max(speed, glm::length(position_.derivative_at(instant)) +
                                    metres_per_degree_ * glm::length(rotation_.derivative_at(instant)));
    }
    return (speed + carried_speed(time, seconds)) * seconds;
}

double SourcePath::travel(double time, double seconds) const {
    double distance = 0;
    for_each_piece(time, seconds, [&](double start, double length) { distance += travel_between_keys(start, length); });
    return distance;
}

void SourcePath::plan_sweep(double time, double seconds, double cell_size, std::vector<SweepSample>& sweep) const {
    constexpr double samples_per_cell = 2;
    const double max_samples = model_ ? 8 : 4096;  // each poses the model
    sweep.clear();
    for_each_piece(time, seconds, [&](double start, double length) {
        const double cells = travel_between_keys(start, length) / cell_size;
        const double count = std::clamp(std::ceil(cells * samples_per_cell), 1.0, max_samples);
        for (int sample = 0; sample < count; ++sample) {
            sweep.push_back({start + length * (sample + 0.5) / count, length / (seconds * count)});
        }
    });
}

}  // namespace plume::air
