#pragma once

/// Reflection over slots: what a slot accepts, in words, and traversal of the slots nested in it.

#include "core/fields/fields.h"

namespace plume {

/// For example "from 0 to 180 degrees".
std::string describe(Limits limits);

/// What a slot accepts, such as "a number from 0 to 1". Side effect: it may engage an optional or switch a variant.
std::string describe(const Slot& slot);

/// Whether the list has a fixed length. Its items may then differ in kind.
inline bool is_tuple(const ListSlot& list) {
    return list.min_items == list.max_items && list.size() == list.max_items;
}

/// Calls `visitor` with each slot that this one may contain: an optional's value, both forms of an EitherSlot, a
/// list's item or a tuple's items. Optionals and lists are restored afterwards.
void for_each_nested_slot(const Slot& slot, const std::function<void(const Slot&)>& visitor);

using LeafVisitor = std::function<void(const Slot& leaf, const std::string& path)>;
/// Calls `visitor` with each value that the slot now holds, in the order of the fields. Nothing is changed.
void for_each_leaf(const Slot& slot, const std::string& path, const LeafVisitor& visitor);

/// The "type" field of a tagged union, or null for a plain object. It comes first, and selects the other fields.
const ChoiceSlot* type_choice(const Fields& fields);

/// Calls `visitor` with the fields of each type that the object may have, or once if it is not a tagged union.
/// Restores the object's type afterwards, but with that type's defaults.
void for_each_type(const ObjectSlot& object, const std::function<void(std::string_view type, const Fields&)>& visitor);

}  // namespace plume
