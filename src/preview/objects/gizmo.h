#pragma once

#include "preview/objects/screen_projection.h"
#include "preview/objects/transformable.h"

namespace plume::preview {

enum class Tool { move, turn, scale };

/// One part of a gizmo that can be dragged.
struct Handle {
    /// In the order in which they take a click that is on several.
    enum class Kind { point, side, free, plane, arrow, scale_axis, ring, scale_all };

    Kind kind;
    Vec3 origin;                ///< The point that it moves, or turns or scales about.
    Vec3 direction{0.0};        ///< Its axis, or the normal of its plane.
    size_t index = 0;           ///< Of the axis, the point or the side.
    std::vector<Vec3> outline;  ///< A polyline in world space. A dot has one vertex.
};

/// `marker` is where the object is, and `pixels` the length of an arrow. Handles that are seen end-on are left out.
std::vector<Handle> make_handles(const Transformable& object, const Vec3& marker, Tool tool,
                                 const ScreenProjection& projection, double pixels);

/// Null if none is within `reach` pixels.
const Handle* handle_at(std::span<const Handle> handles, const ScreenProjection& projection, Vec2 pixel, double reach);

/// Converts the mouse's motion since a handle was pressed into a `Manipulation`.
class HandleDrag {
public:
    HandleDrag(Handle handle, const ScreenProjection& projection, Vec2 start);

    struct Modifiers {
        bool snaps = false;     ///< To `grid_step`, to 15 degrees, or to tenths of the size.
        bool is_level = false;  ///< A free handle moves in the horizontal plane, and not in the image's.
    };

    Manipulation update(Vec2 pixel, Modifiers modifiers);

    const Handle& handle() const { return handle_; }
    /// In metres: a round number that is some tens of pixels long.
    double grid_step() const;

private:
    std::optional<Vec3> grabbed_point(Vec2 pixel, bool is_level) const;
    Vec3 offset_to(Vec2 pixel, Modifiers modifiers);
    double angle_to(Vec2 pixel, bool snaps);
    double factor_to(Vec2 pixel, bool snaps) const;

    Handle handle_;
    ScreenProjection projection_;
    Vec2 start_, last_;
    Vec3 offset_{0.0};
    double degrees_ = 0;
};

}  // namespace plume::preview
