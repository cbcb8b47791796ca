#pragma once

#include <algorithm>

#include "core/fields/fields.h"

namespace plume {

inline constexpr size_t max_list_items = 1024;

/// The `affects` key of a force, a collider or the snow: the emitters that it acts on.
struct EmitterFilter {
    std::optional<std::vector<std::string>> names;  ///< Absent means all.

    bool includes(std::string_view emitter) const {
        return !names || std::find(names->begin(), names->end(), emitter) != names->end();
    }

    Field field() {
        const auto make_slot = [this] { return list_slot(names ? *names : names.emplace(), 0, max_list_items); };
        const OptionalSlot list{[this] { return names.has_value(); }, [this] { names.reset(); }, make_slot};
        return {"affects", {list}, "The names of the emitters that it acts on. Left out, it acts on all."};
    }
};

}  // namespace plume
