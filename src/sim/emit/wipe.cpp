#include "sim/emit/wipe.h"

namespace plume {

Fields Wipe::fields() {
    return {{"mode", slot(mode, wipe_mode_names),
             "`release` holds each particle still, or to its `goal`, until the front comes, and its life counts from "
             "then. `birth` leaves out those that would be born ahead of the front."},
            {"direction", slot(direction, direction_limits), "The way that the front moves, in the shape's own axes."},
            {"start", slot(start, {-1e6, 1e6, "s"}), "When it enters the shape."},
            {"duration", slot(duration, {0, 1e6, "s"}), "How long it takes to cross."},
            {"ragged", slot(ragged, fraction_limits), "From a straight front, to patches with no direction."},
            {"size", slot(size, Limits{1e-4, 1e5, "m"}), "The width of its bulges. Left out, an eighth of the shape."},
            {"lasts", slot(lasts, Limits{1e-3, 1e6, "s"}),
             "With `birth`: births end this long after the front has passed."}};
}

void Wipe::check(Diagnostics& diagnostics) const {
    diagnostics.require_direction("direction", direction);
    if (lasts && holds()) diagnostics.error("lasts", R"(needs "mode": "birth")");
}

WipeFront::WipeFront(const Wipe& wipe, const Bounds& shape, RandomKey key)
    : wipe_(wipe),
      center_(shape.center()),
      gradient_(wipe.direction /
                std::max(glm::dot(glm::abs(wipe.direction), shape.size()), 1e-9 * glm::length(wipe.direction))),
      noise_(patch_noise(wipe.size.value_or(std::max(max_component(shape.size()) / 8, 1e-4)), key)) {}

void WipeFront::find_arrivals(const Column3& offsets, size_t count, Column& arrivals) const {
    sample_patches(noise_, offsets, count, arrivals);
    for (size_t row = 0; row < count; ++row) {
        const double across = std::clamp(0.5 + glm::dot(offsets.at(row) - center_, gradient_), 0.0, 1.0);
        arrivals.rows[row] =
            static_cast<float>(wipe_.start + wipe_.duration * glm::mix(across, double{arrivals[row]}, wipe_.ragged));
    }
}

void WipeFront::apply(const Column& arrivals, const Column& birth_times, Block& block) const {
    block.hold.resize(wipe_.holds() ? size_t{Hold::count} : 0);
    for (size_t row = 0; row < block.count; ++row) {
        const float wait = arrivals[row] - birth_times[row];
        if (!wipe_.holds()) {
            if (wait > 0 || -wait > wipe_.lasts.value_or(infinity)) block.life.rows[row] = 0;
            continue;
        }
        const float held = std::max(wait, 0.F);
        block.hold[Hold::age].rows[row] = held;
        block.life.rows[row] += held;
        for (Column& travel : block.travel_time) travel.rows[row] += held;
        for (size_t axis = 0; axis < 3; ++axis)
            block.hold[Hold::x + axis].rows[row] = held > 0 ? std::exchange(block.velocity[axis].rows[row], 0.F) : 0;
    }
}

void release_due(const Column& age, Block& block) {
    for (size_t axis = 0; axis < 3; ++axis) {
        for (size_t row = 0; row < block.count; ++row) {
            float& waiting = block.hold[Hold::x + axis].rows[row];
            if (waiting != 0 && age[row] >= block.hold[Hold::age][row])
                block.velocity[axis].rows[row] += std::exchange(waiting, 0.F);
        }
    }
}

void keep_held_still(const Column& age, const Block& block, Column& duration) {
    for (size_t row = 0; row < block.count; ++row) {
        if (std::max(age[row], 0.F) < block.hold[Hold::age][row]) duration.rows[row] = 0;
    }
}

}  // namespace plume
