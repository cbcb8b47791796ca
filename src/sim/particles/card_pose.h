#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "sim/particles/block.h"

namespace plume {

/// A surface that a particle touches at the end of a step.
struct Support {
    Vec3 normal;                  ///< Towards the particle.
    glm::dquat turn{1, 0, 0, 0};  ///< How the surface rotated during the step.
};

/// What surfaces have done to a tumbling card. Its free tumbling is a function of age and needs no state, so only the
/// corrections are stored. A card is drawn tumbled by `turning_age`, then tilted `flatness` of the way to face
/// `normal`, then rotated by `carried`.
struct CardPose {
    /// How long a card takes to lie down on a surface, or to rise from it.
    static constexpr double settling_seconds = 0.1;

    double flatness = 0;             ///< From 0 in flight to 1 when it lies flat. It tumbles only at 0.
    double held_age = 0;             ///< Its `turning_age` while `flatness` is above 0.
    double paused_seconds = 0;       ///< How much of its age it has spent not tumbling.
    Vec3 normal{0.0};                ///< Of the surface, before `carried`. Zero until the first contact.
    glm::dquat carried{1, 0, 0, 0};  ///< How the surfaces under it have rotated or curved while it lay on them.

    /// A row of `Block::card_pose`, whose columns are the members above in order. All zeros is the default pose.
    static CardPose load(const Block& block, size_t row);
    void store(Block& block, size_t row) const;
    static float flatness_of(const Block& block, size_t row) {
        return block.card_pose.empty() ? 0 : block.card_pose[0][row];
    }

    /// The seconds for which it has tumbled.
    double turning_age(double age) const { return flatness > 0 ? held_age : age - paused_seconds; }

    /// Advances it from one age to a later one, lying on `support` or else free.
    void advance(const std::optional<Support>& support, double from_age, double to_age);
};

/// The shortest rotation from one unit vector to another, or a `fraction` of it.
glm::dquat rotation_towards(const Vec3& from, const Vec3& to, double fraction);

}  // namespace plume
