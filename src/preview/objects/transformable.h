#pragma once

#include "geometry/pose.h"
#include "preview/objects/object_id.h"

namespace plume::preview {

/// The whole of a drag so far, in world space.
struct Manipulation {
    enum class Kind { move, turn, scale, move_point, move_side };

    Kind kind;
    Vec3 amount;              ///< An offset, an axis times degrees, or a factor for each of the object's axes.
    size_t index = 0;         ///< Of a point. Of a side, twice its axis, plus 1 for the upper.
    double precision = 1e-3;  ///< In metres: what positions are rounded to.
};

/// The fields of a draft that place one object. Each pointer is null if the object has no such field.
struct Transformable {
    Pose frame;       ///< The parent space, in which `position` and `rotation` are given.
    Pose inner;       ///< The object's local space, in which the other fields are given.
    double unit = 1;  ///< The scene's `scale`.
    double time = 0;

    VectorValue* position = nullptr;
    VectorValue* rotation = nullptr;
    Vec3* pivot = nullptr;  ///< Of `rotation`. Until that is used, it follows `origin`.
    Vec3 origin{0.0};
    /// Fields of the shape itself. A drag changes these while `position` and `rotation` are still zero.
    Vec3* center = nullptr;
    Vec3* angles = nullptr;
    Vec3* direction = nullptr;
    std::vector<Vec3>* points = nullptr;

    Vec3* size = nullptr;
    bool is_box = false;          ///< Whether `size` is a full extent, whose sides can be dragged.
    std::optional<Slot> lengths;  ///< In place of `size`: all lengths under it scale together.

    /// `loaded` must be what `draft` loads as. A box that was fitted is given its present size, in `draft`.
    Transformable(Scene& draft, const Scene& loaded, ObjectId id, double at_time);

    bool can_move() const { return position != nullptr || center != nullptr || points != nullptr; }
    bool can_turn() const { return rotation != nullptr || angles != nullptr || direction != nullptr; }
    bool can_scale() const { return size != nullptr || lengths.has_value(); }
    bool is_animated() const;

    /// In world space: the point that it turns about, one of `points`, the middle of a side, and the axes of `size`.
    Vec3 turning_point(const Vec3& marker) const;
    Vec3 point(size_t index) const;
    Vec3 side(size_t index) const;
    Rotation axes() const;

    /// A keyed field gets a key at `time`.
    void apply(const Manipulation& manipulation) const;
};

}  // namespace plume::preview
