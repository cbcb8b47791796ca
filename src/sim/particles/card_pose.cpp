#include "sim/particles/card_pose.h"

#include <algorithm>

namespace plume {
namespace {

constexpr size_t card_pose_columns = 10;

}  // namespace

CardPose CardPose::load(const Block& block, size_t row) {
    if (block.card_pose.empty()) return {};
    const auto at = [&](size_t column) { return double{block.card_pose[column].rows[row]}; };
    const Vec3 normal(at(3), at(4), at(5));
    if (normal == Vec3(0.0)) return {};
    return {at(0), at(1), at(2), normal, {at(6), at(7), at(8), at(9)}};
}

void CardPose::store(Block& block, size_t row) const {
    const std::array<double, card_pose_columns> values{flatness, held_age,  paused_seconds, normal.x,  normal.y,
                                                       normal.z, carried.w, carried.x,      carried.y, carried.z};
    block.card_pose.resize(card_pose_columns);
    for (size_t column = 0; column < card_pose_columns; ++column) {
        block.card_pose[column].rows[row] = static_cast<float>(values[column]);
    }
}

void CardPose::advance(const std::optional<Support>& support, double from_age, double to_age) {
    const double change = (to_age - from_age) / settling_seconds;
    if (!support) {
        if (flatness > 0 && flatness <= change) paused_seconds = from_age + flatness * settling_seconds - held_age;
        flatness = std::max(flatness - change, 0.0);
        return;
    }
    if (flatness == 0) {
        held_age = turning_age(from_age);
        normal = glm::conjugate(carried) * support->normal;
    } else {
        // Follow the surface. At a crease the normal jumps, so turn by at most a right angle in the settling time.
        const glm::dquat turned = support->turn * carried;
        const Vec3 facing = glm::normalize(turned * normal);
        const double chord = glm::distance(facing, support->normal);
        // Rounding alone must not make a card at rest tremble.
        const bool is_aligned = chord < 1e-5;
        if (!is_aligned) {
            carried =
                glm::normalize(rotation_towards(facing, support->normal, std::min(1.5 * change / chord, 1.0)) * turned);
        } else if (turned != carried) {
            carried = glm::normalize(turned);
        }
    }
    flatness = std::min(flatness + change, 1.0);
}

glm::dquat rotation_towards(const Vec3& from, const Vec3& to, double fraction) {
    const Vec3 halfway = normalize_or(from + to, tangent_to(from));
    const glm::dquat whole(glm::dot(from, halfway), glm::cross(from, halfway));
    // Normalized linear interpolation needs no trigonometry, and so gives the same bits everywhere.
    return glm::normalize(glm::dquat(1 - fraction, 0, 0, 0) + fraction * whole);
}

}  // namespace plume
