#include "sim/air/solver/source_state.h"

#include <algorithm>
#include <cmath>

#include "sim/air/limits.h"

namespace plume::air {

SourceState::SourceState(const AirSource& settings)
    : position_(settings.position),
      radius_(settings.radius),
      heat_(settings.heat),
      expansion_(settings.expansion),
      strength_(settings.strength) {
    if (settings.velocity) velocity_.emplace(*settings.velocity);
    const auto add_key_times = [this](const Value& value) {
        if (!value.curve) return;
        for (const CurveKey& key : value.curve->keys) key_times_.push_back(key.x);
    };
    add_key_times(settings.position);
    if (settings.velocity) add_key_times(*settings.velocity);
    for (const Value* value : {&settings.radius, &settings.heat, &settings.expansion, &settings.strength})
        add_key_times(*value);
    std::ranges::sort(key_times_);
}

double SourceState::estimated_speed(double time, double cell_size) const {
    const double strength = strength_.at(time).x;
    const double jet_speed = velocity_ ? max_component(glm::abs(velocity_->at(time))) : 0;
    const double expansion_speed = std::abs(expansion_.at(time).x) * radius_.at(time).x / 3;
    const double buoyant_speed = std::sqrt(std::abs(2 * strength * heat_.at(time).x) * cell_size);
    return std::max(strength * (jet_speed + expansion_speed), buoyant_speed);
}

template <class Visit>
void SourceState::for_each_piece(double time, double seconds, const Visit& visit) const {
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

double SourceState::travel_between_keys(double time, double seconds) const {
    if (strength_.at(time + seconds / 2).x <= 0) return 0;
    double speed = 0;
    for (const double fraction : {0.1, 0.5, 0.9}) {
        speed = std::max(speed, glm::length(position_.derivative_at(time + fraction * seconds)));
    }
    return speed * seconds;
}

double SourceState::travel(double time, double seconds) const {
    double distance = 0;
    for_each_piece(time, seconds, [&](double start, double length) { distance += travel_between_keys(start, length); });
    return distance;
}

void SourceState::plan_sweep(double time, double seconds, double cell_size) {
    constexpr double samples_per_cell = 2;
    constexpr double max_samples = 4096;
    sweep_.clear();
    for_each_piece(time, seconds, [&](double start, double length) {
        const double cells = travel_between_keys(start, length) / cell_size;
        const double count = std::clamp(std::ceil(cells * samples_per_cell), 1.0, max_samples);
        for (int sample = 0; sample < count; ++sample) {
            sweep_.push_back({start + length * (sample + 0.5) / count, length / (seconds * count)});
        }
    });
}

template <class Visit>
void SourceState::for_each_covered(const MacGrid& grid, double time, const Vec3& offset, const Visit& visit) const {
    const double radius = radius_.at(time).x / grid.cell_size();
    if (radius <= 0 || strength_.at(time).x <= 0) return;
    const Vec3 centre = grid.to_grid(position_.at(time)) - offset;
    // A soft edge one cell wide antialiases the sphere, and lets it move smoothly.
    const double outer = std::max(radius, min_source_radius_cells) + 0.5;
    grid.for_each_cell_in(Bounds{centre, centre}.padded(outer), [&](const CellCoord& cell, size_t index) {
        const double weight = outer - glm::distance(Vec3(cell), centre);
        if (weight > 0) visit(index, static_cast<float>(std::min(weight, 1.0)));
    });
}

void SourceState::inject(const MacGrid& grid, const Vec3& wind, AdvectedFields& fields,
                         ScalarField& target_divergence) const {
    for (const SweepSample& sample : sweep_) {
        const double time = sample.time;
        const double strength = strength_.at(time).x;
        for (int axis = 0; velocity_ && axis < 3; ++axis) {
            const auto target = static_cast<float>(strength * velocity_->at(time)[axis] - wind[axis]);
            Vec3 to_face(0.0);
            to_face[axis] = -0.5;
            ScalarField& velocity = fields.velocity[axis];
            for_each_covered(grid, time, to_face, [&](size_t index, float weight) {
                if (grid.has(index, flag::open_face(axis))) velocity[index] += (target - velocity[index]) * weight;
            });
        }
        const auto heat = static_cast<float>(strength * heat_.at(time).x);
        const auto divergence =
            static_cast<float>(strength * expansion_.at(time).x * grid.cell_size() * sample.fraction);
        for_each_covered(grid, time, Vec3(0.0), [&](size_t index, float weight) {
            // A hot source cools nothing, and a cold one warms nothing.
            if (heat > 0) fields.heat[index] = std::max(fields.heat[index], heat * weight);
            if (heat < 0) fields.heat[index] = std::min(fields.heat[index], heat * weight);
            target_divergence[index] += divergence * weight;
        });
    }
}

void SourceState::clear_divergence(const MacGrid& grid, ScalarField& target_divergence) const {
    for (const SweepSample& sample : sweep_) {
        if (expansion_.at(sample.time).x == 0) continue;
        for_each_covered(grid, sample.time, Vec3(0.0),
                         [&](size_t index, float /*weight*/) { target_divergence[index] = 0; });
    }
}

}  // namespace plume::air
