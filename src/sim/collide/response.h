#pragma once

#include "core/fields/fields.h"

namespace plume {

/// A penalty spring, solved by `PenaltySpring`.
struct Spring {
    static constexpr std::string_view type = "spring";
    static constexpr std::string_view about =
        "Pushes a particle away within a margin. One that reaches the surface slides along it.";
    double stiffness = 400;
    NumberValue margin = 0.05;
    double damping = 1;

    Fields fields() {
        return {{"stiffness", slot(stiffness, {0, 1e12, "1/s²"}), "The acceleration for each metre inside the margin."},
                {"margin", slot(margin, extent_limits), "How far the push reaches. A range gives smoke a thick layer."},
                {"damping", slot(damping, {0, 1e6, "1/s"}), "Slows motion along the normal, inside the margin."}};
    }
    bool operator==(const Spring&) const = default;
};

struct Bounce {
    static constexpr std::string_view type = "bounce";
    static constexpr std::string_view about = "Rebounds at the instant of contact.";
    double restitution = 0.5;
    double friction = 0;

    Fields fields() {
        return {{"restitution", slot(restitution, fraction_limits), "The fraction of the normal speed that is kept."},
                {"friction", slot(friction, {0, 100, ""}),
                 "Coulomb's coefficient: a particle rests on any slope whose tangent is less."}};
    }
};

struct Stick {
    static constexpr std::string_view type = "stick";
    static constexpr std::string_view about = "Stays where it hit.";
    Fields fields() { return {}; }
};

struct Kill {
    static constexpr std::string_view type = "kill";
    static constexpr std::string_view about = "Dies where it hit.";
    Fields fields() { return {}; }
};

/// What happens to a particle on contact.
using Response = std::variant<Spring, Bounce, Stick, Kill>;

}  // namespace plume
