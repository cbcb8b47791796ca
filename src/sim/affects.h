#pragma once

#include <algorithm>

#include "core/fields.h"

namespace plume {

inline constexpr size_t most_list_items = 1024;

/// The `affects` key of a force, a collider or the snow: the emitters that it acts on.
struct Affects {
    std::optional<std::vector<std::string>> names;  ///< Absent means all.

    bool includes(std::string_view emitter) const {
        return !names || std::find(names->begin(), names->end(), emitter) != names->end();
    }

    Field field() {
        const auto engage = [this] { return list_slot(names ? *names : names.emplace(), 0, most_list_items); };
        const OptionalSlot list{[this] { return names.has_value(); }, [this] { names.reset(); }, engage};
        return {"affects", {list}, "The names of the emitters that it acts on. Left out, it acts on all."};
    }
};

}  // namespace plume
