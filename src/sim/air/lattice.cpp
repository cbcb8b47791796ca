#include "sim/air/lattice.h"

#include "core/errors.h"

#define HWY_TARGET_INCLUDE "sim/air/lattice.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

void locate(const Lattice& lattice, const Columns& positions, size_t count, Places& places) {
    const glm::vec3 origin(lattice.point(Vec3(0.0)));
    const Floats per_metre = all(static_cast<float>(1 / lattice.cell()));
    for (size_t i = 0; i < count; i += lanes) {
        Ints index = all_ints(static_cast<int32_t>(lattice.index(Cell(0))));
        for (int axis = 0; axis < 3; ++axis) {
            const auto last = static_cast<float>(lattice.counts()[axis] - 1);
            const Floats at = clamp((load(positions[axis], i) - all(origin[axis])) * per_metre, 0, last);
            const Ints whole = hn::ConvertTo(int_tag, hn::Min(at, all(last - 1)));
            store(at - hn::ConvertTo(float_tag, whole), places.fraction[axis], i);
            index = index + whole * all_ints(static_cast<int32_t>(lattice.stride(axis)));
        }
        hn::Store(hn::BitCast(word_tag, index), word_tag, &places.lowest[i]);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

/// In cells. Keeps cell centres off walls at round coordinates, so that each is clearly on one side.
constexpr Vec3 nudge{1.414e-4, 3.142e-4, 5.772e-4};

size_t whole_vectors(size_t count) {
    return (count + widest_vector - 1) / widest_vector * widest_vector;
}

}  // namespace

Vec3 Lattice::counts_for(const Vec3& size, double cell) {
    return glm::max(glm::ceil(size / cell - 1e-6), 2.0);
}

Lattice::Lattice(const Bounds& box, double cell)
    : counts_(counts_for(box.size(), cell)),
      cell_(cell),
      origin_(box.center() + (nudge - 0.5 * Vec3(counts_ - 1)) * cell),
      strides_{1, counts_.x + size_t{2}, (counts_.x + size_t{2}) * (counts_.y + size_t{2})},
      first_(whole_vectors(2 * strides_[2])),
      end_(whole_vectors(index(counts_) + 1)) {}

Layer::Layer(const Lattice& lattice, size_t floats_per_cell)
    : values_(hwy::AllocateAligned<float>(lattice.size() * floats_per_cell)) {
    if (!values_) throw MachineError("there is not enough memory for the air; give it a larger `cell`");
    std::fill_n(data(), lattice.size() * floats_per_cell, 0.0F);
}

HWY_EXPORT(locate);

Places::Places(const Lattice& lattice, const Columns& positions, size_t count) {
    HWY_DYNAMIC_DISPATCH(locate)(lattice, positions, count, *this);
}

}  // namespace plume::air
#endif
