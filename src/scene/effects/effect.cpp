#include "scene/effects/effect.h"

#include <fmt/core.h>

#include "scene/json/json_node.h"

namespace plume {

Fields Parameter::fields() {
    constexpr Limits any_number{-1e12, 1e12, ""};
    return {{"default",
             {JsonSlot{&value, false}},
             "Any value. A number may be an expression in the parameters before it.",
             Presence::required},
            {"min", slot(min, any_number), "The least that a number, or each number of a list, may be."},
            {"max", slot(max, any_number), "The most."},
            {"unit", slot(unit), "Shown beside it."},
            {"about", slot(about), "What it does."}};
}

Fields Effect::fields() {
    return {
        {"name", slot(name), "The scope of the names in it, as in `left/flame`."},
        {"use", slot(use), "A scene: a file's path, or a bundled name such as `lib/torch`.", Presence::required},
        {"position", slot(motion.offset, coordinate_limits, Variability::over_time), "Where its origin goes."},
        {"rotation", slot(motion.rotation, angle_limits, Variability::over_time),
         "About X, then Y, then Z. Gravity, buoyancy and height stay vertical."},
        {"scale", slot(scale, {1e-4, 1e4, "", 1}),
         "Multiplies its lengths, speeds and accelerations, and leaves its times alone."},
        {"start", slot(start, {-1e6, 1e6, "s"}), "When its clock reads 0. Its own `warmup` runs before that."},
        {"stop", slot(stop, Limits{-1e6, 1e6, "s"}), "After this its emitters and sources give nothing more."},
        {"count", slot(count, Limits{1, 1000, ""}),
         "Makes this many copies, named with 1, 2 and so on at the end. In their expressions `index` runs from 0."},
        {"seed", slot(seed, {-9e15, 9e15, ""}), "Another variation. Effects with different names differ anyway."},
        {"with", slot(with), R"(Values for its `parameters`, as in `{"size": 2}`.)"},
        {"set", slot(set), R"(Overrides any of its fields, by the paths of `--set`: `{"emitters.sparks.rate": 0}`.)"},
        motion.attach.field()};
}

void Effect::check(Diagnostics& diagnostics) const {
    if (name.find('/') != std::string::npos)
        diagnostics.error("name", "has a slash, which parts a scope from what is in it; choose another name");
    constexpr size_t max_overrides = 256;
    if (set.node && set.node->children.size() > max_overrides)
        diagnostics.error("set", fmt::format("has more than {} entries, which is the limit", max_overrides));
    if (use.empty() || use.find('\0') != std::string::npos)
        diagnostics.error("use", "must be a scene's path, or a name that `plume list` shows");
}

}  // namespace plume
