#include "sim/air/solver/advection.h"

#define HWY_TARGET_INCLUDE "sim/air/solver/advection.cpp"
#include "sim/air/grid/stencil-inl.h"

#ifndef PLUME_AIR_ADVECTION_SHARED
#define PLUME_AIR_ADVECTION_SHARED
namespace plume::air {
namespace {

/// Fields 0 to 2 are the velocity's components, and this is the last.
constexpr int heat_field = 3;

/// A far link is open only if the near one is.
enum StencilLink : uint32_t { near_below = 1, far_below = 2, near_above = 4, far_above = 8 };
constexpr int link_bits = 4;
/// From a link above to its mirror image below.
constexpr int mirror_shift = 2;

/// No value is fetched from further away. Substeps keep the air well under this.
constexpr float max_courant = 8;

/// The arguments of one pass along one axis.
struct AdvectionPass {
    const float* axis_velocity;  ///< The velocity's component along `axis`.
    float wind;
    float cells_per_speed;  ///< Cells travelled per m/s.
    const uint16_t* links;
    std::array<size_t, 3> strides;
    size_t array_size;
    int axis;
    bool has_heat;
    std::array<const float*, 4> from;
    std::array<float*, 4> to;
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// Four sample points in a line, from one downwind of `base` to two upwind. A value is repeated across a closed link.
struct UpwindStencil {
    Floats downwind, base, upwind, far_upwind;

    /// The value a fraction `t` of the way from `base` to `upwind`.
    HWY_INLINE Floats interpolate(Floats t) const {
        const Floats slope = upwind - base;
        const Floats curvature =
            (broadcast(2) - t) * (slope + (downwind - base)) + (broadcast(1) + t) * ((far_upwind - upwind) - slope);
        const Floats change = t * (slope - (broadcast(1) - t) * broadcast(1.0F / 6) * curvature);
        return base + hn::Min(hn::Max(change, hn::Min(slope, broadcast(0))), hn::Max(slope, broadcast(0)));
    }
};

/// The links upwind, in the bits of those below.
HWY_INLINE Uints upwind_links(Mask from_below, Uints links_if_below, Uints links_if_above) {
    return hn::IfThenElse(hn::RebindMask(uint_tag, from_below), links_if_below,
                          hn::ShiftRight<mirror_shift>(links_if_above));
}

/// Advects the vector of `field` at index `i` by `velocity`. `all_open` promises that all of `links` are open.
template <int field>
HWY_INLINE void advect_vector(const AdvectionPass& pass, size_t stride, size_t i, Uints links, bool all_open,
                              Floats velocity) {
    constexpr uint32_t near_link = near_below << field * link_bits;
    constexpr uint32_t far_link = far_below << field * link_bits;
    const float* from = pass.from[field];
    const Floats courant = (velocity + broadcast(pass.wind)) * broadcast(pass.cells_per_speed);
    const Mask from_below = courant > broadcast(0);
    const Floats low = load(from + i - stride);
    const Floats high = load(from + i + stride);
    UpwindStencil stencil{hn::IfThenElse(from_below, high, low), load(from + i), hn::IfThenElse(from_below, low, high),
                          hn::IfThenElse(from_below, load(from + i - 2 * stride), load(from + i + 2 * stride))};
    if (!all_open) {
        const Uints upwind = upwind_links(from_below, links, links);
        stencil.downwind = hn::IfThenElse(has(upwind_links(hn::Not(from_below), links, links), near_link),
                                          stencil.downwind, stencil.base);
        stencil.upwind = hn::IfThenElse(has(upwind, near_link), stencil.upwind, stencil.base);
        stencil.far_upwind = hn::IfThenElse(has(upwind, far_link), stencil.far_upwind, stencil.upwind);
    }

    Floats cells = hn::Abs(courant);
    Mask walking = cells > broadcast(1);
    if (!hn::AllFalse(float_tag, walking)) {
        cells = hn::IfThenElse(cells > broadcast(max_courant), broadcast(max_courant), cells);
        Mask connected = has(upwind_links(from_below, links, links), far_link);
        // Only lanes that are no longer connected can reach past the array.
        const size_t max_offset = pass.array_size - lanes - i;
        size_t offset = stride;
        do {
            const Uints next_links = upwind_links(from_below, load(pass.links + i - std::min(offset, i)),
                                                  load(pass.links + i + std::min(offset, max_offset)));
            const size_t reach = offset + 2 * stride;
            const Floats next = hn::IfThenElse(from_below, load(from + i - std::min(reach, i)),
                                               load(from + i + std::min(reach, max_offset)));
            connected = hn::And(connected, has(next_links, far_link));
            stencil = {hn::IfThenElse(walking, stencil.base, stencil.downwind),
                       hn::IfThenElse(walking, stencil.upwind, stencil.base),
                       hn::IfThenElse(walking, stencil.far_upwind, stencil.upwind),
                       hn::IfThenElse(hn::And(walking, connected), next, stencil.far_upwind)};
            cells = cells - hn::IfThenElseZero(walking, broadcast(1));
            walking = cells > broadcast(1);
            offset += stride;
        } while (!hn::AllFalse(float_tag, walking));
    }
    store(stencil.interpolate(cells), pass.to[field] + i);
}

template <int axis>
HWY_INLINE void advect_range(const AdvectionPass pass, GroupRange range) {
    constexpr int second = (axis + 1) % 3;
    constexpr int third = (axis + 2) % 3;
    const size_t stride = axis == 0 ? 1 : pass.strides[axis];
    for (const size_t i : VectorsOf(range)) {
        const Uints links = load(pass.links + i);
        const bool all_open = hn::AllTrue(uint_tag, links == broadcast_uint(0xffff));
        const float* velocity = pass.axis_velocity + i;
        const Floats on_face = load(velocity);
        const Floats at_centre = face_average(velocity, stride);
        const auto on_face_along = [&](int other) HWY_ATTR {
            return broadcast(0.5F) * (at_centre + face_average(velocity - pass.strides[other], stride));
        };
        advect_vector<axis>(pass, stride, i, links, all_open, on_face);
        advect_vector<second>(pass, stride, i, links, all_open, on_face_along(second));
        advect_vector<third>(pass, stride, i, links, all_open, on_face_along(third));
        if (pass.has_heat) advect_vector<heat_field>(pass, stride, i, links, all_open, at_centre);
    }
}

void advect_along_axis(const AdvectionPass& pass, GroupRange range) {
    if (pass.axis == 0) advect_range<0>(pass, range);
    if (pass.axis == 1) advect_range<1>(pass, range);
    if (pass.axis == 2) advect_range<2>(pass, range);
}

/// The open stencil links of one field along one axis, for the vector of cells whose flags are at `flags`.
HWY_INLINE Uints find_field_links(const uint16_t* flags, const std::array<size_t, 3>& strides, int field, int axis) {
    const size_t stride = strides[axis];
    const auto is_advected = [&](const uint16_t* at) HWY_ATTR {
        return has(load(at), field == heat_field ? flag::inside : flag::open_face(field));
    };
    // Whether a point may not read its lower neighbour. A closed face holds the wall's velocity, which any may read.
    const auto cut_below = [&](const uint16_t* at) HWY_ATTR {
        if (field == heat_field) return has(load(at), flag::closed_face(axis));
        const Mask wall_between = has(load(at) | load(at - strides[field]), flag::closed_face(axis));
        return hn::And(wall_between, hn::And(is_advected(at), is_advected(at - stride)));
    };
    const Mask below = hn::AndNot(cut_below(flags), is_advected(flags));
    const Mask above = hn::AndNot(cut_below(flags + stride), is_advected(flags));
    const Mask two_below = hn::AndNot(cut_below(flags - stride), hn::And(below, is_advected(flags - stride)));
    const Mask two_above = hn::AndNot(cut_below(flags + 2 * stride), hn::And(above, is_advected(flags + stride)));
    const auto bit = [&](Mask open, uint32_t link) HWY_ATTR {
        return hn::IfThenElseZero(hn::RebindMask(uint_tag, open), broadcast_uint(link << field * link_bits));
    };
    return bit(below, near_below) | bit(two_below, far_below) | bit(above, near_above) | bit(two_above, far_above);
}

void find_links(const MacGrid& grid, int axis, uint16_t* links, GroupRange range) {
    const auto strides = grid.strides();
    const hn::Rebind<uint16_t, decltype(uint_tag)> link_tag;
    for (const size_t i : VectorsOf(range)) {
        Uints bits = broadcast_uint(0);
        for (int field = 0; field <= heat_field; ++field)
            bits = bits | find_field_links(&grid.flags[i], strides, field, axis);
        hn::StoreU(hn::DemoteTo(link_tag, hn::BitCast(int_tag, bits)), link_tag, links + i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(advect_along_axis);
HWY_EXPORT(find_links);

Advection::Advection(const ActiveRegion& region) : region_(region) {
    for (std::vector<uint16_t>& links : links_) links.resize(region.grid().size());
    update_links();
}

void Advection::update_links() {
    for (std::vector<uint16_t>& links : links_) region_.dropped_groups().clear_in(links.data());
    region_.changed_groups().parallel_for_ranges([&](GroupRange range) {
        for (int axis = 0; axis < 3; ++axis)
            HWY_DYNAMIC_DISPATCH(find_links)(region_.grid(), axis, links_[axis].data(), range);
    });
}

void Advection::advect(const VectorField& velocity, const Vec3& wind, double seconds, bool has_heat,
                       AdvectedFields& fields, AdvectedFields& scratch) {
    const MacGrid& grid = region_.grid();
    for (int order = 0; order < 3; ++order) {
        const int axis = reverse_axes ? 2 - order : order;
        const auto from = fields.velocity.const_pointers();
        const auto to = scratch.velocity.pointers();
        const AdvectionPass pass{.axis_velocity = velocity[axis].data(),
                                 .wind = static_cast<float>(wind[axis]),
                                 .cells_per_speed = static_cast<float>(seconds / grid.cell_size()),
                                 .links = links_[axis].data(),
                                 .strides = grid.strides(),
                                 .array_size = grid.size(),
                                 .axis = axis,
                                 .has_heat = has_heat,
                                 .from = {from[0], from[1], from[2], fields.heat.data()},
                                 .to = {to[0], to[1], to[2], scratch.heat.data()}};
        region_.groups().parallel_for_ranges([&](GroupRange range) {
            HWY_DYNAMIC_DISPATCH(advect_along_axis)(pass, range);
        });
        std::swap(fields.velocity, scratch.velocity);
        if (has_heat) std::swap(fields.heat, scratch.heat);
    }
    reverse_axes = !reverse_axes;
}

}  // namespace plume::air
#endif
