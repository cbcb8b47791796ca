#include "sim/air/grid/grid_layout.h"

#include <sys/mman.h>

#include <atomic>

#include "core/errors.h"

#define HWY_TARGET_INCLUDE "sim/air/grid/grid_layout.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

void locate_in_grid(const GridLayout& layout, const Column3& positions, size_t count, GridPositions& located) {
    const glm::vec3 origin(layout.to_world(Vec3(0.0)));
    const Floats cells_per_metre = broadcast(static_cast<float>(1 / layout.cell_size()));
    for (size_t i = 0; i < count; i += lanes) {
        Ints index = broadcast_int(static_cast<int32_t>(layout.index(CellCoord(0))));
        for (int axis = 0; axis < 3; ++axis) {
            const auto last = static_cast<float>(layout.resolution()[axis] - 1);
            const Floats coordinate =
                clamp((load(positions[axis], i) - broadcast(origin[axis])) * cells_per_metre, 0, last);
            const Ints base = hn::ConvertTo(int_tag, hn::Min(coordinate, broadcast(last - 1)));
            store(coordinate - hn::ConvertTo(float_tag, base), located.fraction[axis], i);
            index = index + base * broadcast_int(static_cast<int32_t>(layout.stride(axis)));
        }
        hn::Store(hn::BitCast(uint_tag, index), uint_tag, &located.base_index[i]);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

/// In cells. Keeps cell centres off walls at round coordinates, so that each is clearly on one side.
constexpr Vec3 origin_jitter{1.414e-4, 3.142e-4, 5.772e-4};

size_t round_up_to_vectors(size_t count) {
    return (count + max_lanes - 1) / max_lanes * max_lanes;
}

}  // namespace

Vec3 GridLayout::resolution_for(const Vec3& size, double cell_size) {
    return glm::max(glm::ceil(size / cell_size - 1e-6), 2.0);
}

GridLayout::GridLayout(const CellCoord& resolution)
    : resolution_(resolution),
      strides_{1, round_up_to_vectors(resolution.x + size_t{2}),
               round_up_to_vectors(resolution.x + size_t{2}) * (resolution.y + size_t{2})},
      begin_(2 * strides_[2]),
      end_(round_up_to_vectors(index(resolution) + 1)) {}

GridLayout::GridLayout(const Bounds& box, double cell_size)
    : GridLayout(CellCoord(resolution_for(box.size(), cell_size))) {
    cell_size_ = cell_size;
    origin_ = box.center() + (origin_jitter - 0.5 * Vec3(resolution_ - 1)) * cell_size;
}

ScalarField::ScalarField(size_t count) {
    // Fields start at different offsets in a page, or the same cell of each would compete for one cache set.
    constexpr size_t line_bytes = 64;
    constexpr size_t page_bytes = 4096;
    static std::atomic<size_t> fields_made;
    const size_t offset = fields_made++ * 5 * line_bytes % page_bytes;
    size_t bytes = count * sizeof(float) + 2 * page_bytes;
    memory_.reset(std::calloc(bytes, 1));
    void* start = memory_.get();
    if (start == nullptr) throw MachineError("there is not enough memory for the air; give it a larger `cell`");
    values_ = static_cast<float*>(std::align(page_bytes, 1, start, bytes)) + offset / sizeof(float);
#ifdef MADV_HUGEPAGE
    // A kernel streams through a dozen fields at once, which thrashes the TLB. Only a hint, so failing does no harm.
    madvise(start, bytes / page_bytes * page_bytes, MADV_HUGEPAGE);
#endif
}

HWY_EXPORT(locate_in_grid);

GridPositions::GridPositions(const GridLayout& layout, const Column3& positions, size_t count) {
    HWY_DYNAMIC_DISPATCH(locate_in_grid)(layout, positions, count, *this);
}

}  // namespace plume::air
#endif
