#include "sim/air/sources/sample_grid.h"

#define HWY_TARGET_INCLUDE "sim/air/sources/sample_grid.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void fill_brick_points(const Vec3& corner, const Rotation& steps, Column3& points) {
    const Floats3 start = broadcast3(corner);
    const std::array<Floats3, 3> along{broadcast3(steps[0]), broadcast3(steps[1]), broadcast3(steps[2])};
    const Ints mask = broadcast_int(brick_side - 1);
    for (size_t row = 0; row < brick_voxels; row += lanes) {
        const Ints offset = iota(static_cast<int32_t>(row));
        store(start + along[0] * hn::ConvertTo(float_tag, hn::And(offset, mask)) +
                  along[1] * hn::ConvertTo(float_tag, hn::And(hn::ShiftRight<3>(offset), mask)) +
                  along[2] * hn::ConvertTo(float_tag, hn::ShiftRight<6>(offset)),
              points, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
HWY_EXPORT(fill_brick_points);
}  // namespace plume

namespace plume::air {

void SampleGrid::fill_outside(const glm::ivec3& brick, float value, float* values) const {
    const glm::ivec3 inside = resolution - brick * brick_side;
    if (glm::all(glm::greaterThanEqual(inside, glm::ivec3(brick_side)))) return;
    for (int offset = 0; offset < brick_voxels; ++offset) {
        if (glm::any(glm::greaterThanEqual(Brick::voxel_at(offset), inside))) values[offset] = value;
    }
}

void SampleGrid::local_points(const glm::ivec3& brick, const Pose& pose, double scale, Column3& points) const {
    const Vec3 corner = scale * pose.to_local(to_world(brick * brick_side));
    HWY_DYNAMIC_DISPATCH(fill_brick_points)(corner, glm::transpose(pose.rotation) * (scale * spacing), points);
}

}  // namespace plume::air
#endif
