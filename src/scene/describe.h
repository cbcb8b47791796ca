#pragma once

#include "core/fields.h"

namespace plume {

/// "from 0 to 180 degrees".
std::string describe(Limits limits);

/// What may go in a slot, such as "a number from 0 to 1". It may switch the slot between its forms.
std::string describe(const Slot& slot);

/// A list of fixed length, whose items may differ in kind.
inline bool is_tuple(const ListSlot& list) {
    return list.fewest == list.most && list.size() == list.most;
}

/// Calls `visitor` with each slot that this one may hold: an optional's value, either of two forms, a list's
/// item or a tuple's items. An optional and a list are left as they were.
void for_each_inner(const Slot& slot, const std::function<void(const Slot&)>& visitor);

/// The row "type" of an object that has one. It comes first, and picks the other rows.
const ChoiceSlot* type_choice(const Fields& fields);

/// Calls `visitor` with the rows of each type that the object may have, or once if it has no types.
/// Leaves the object with the type that it had, but with that type's defaults.
void for_each_type(const ObjectSlot& object, const std::function<void(std::string_view type, const Fields&)>& visitor);

}  // namespace plume
