#include "core/simd/column.h"

#include <algorithm>

#define HWY_TARGET_INCLUDE "core/simd/column.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void add_scaled_vector(Column3& sum, const Column& weight, const Vec3& vector, size_t count) {
    for (int axis = 0; axis < 3; ++axis) {
        if (vector[axis] == 0) continue;
        const Floats term = broadcast(static_cast<float>(vector[axis]));
        const auto add = [term](Floats total, Floats scale) HWY_ATTR { return total + scale * term; };
        map_rows(sum[axis], count, add, sum[axis], weight);
    }
}

void add_scaled_columns(Column3& sum, const Column& weight, const Column3& vectors, size_t count) {
    const auto add = [](Floats total, Floats scale, Floats term) HWY_ATTR { return total + scale * term; };
    for (int axis = 0; axis < 3; ++axis) map_rows(sum[axis], count, add, sum[axis], weight, vectors[axis]);
}

void multiply_rows(Column& product, const Column& factor, size_t count) {
    const auto times = [](Floats a, Floats b) HWY_ATTR { return a * b; };
    map_rows(product, count, times, product, factor);
}

ValueRange find_range(const Column& column, size_t count) {
    const Floats first = broadcast(column[0]);
    Floats low = first;
    Floats high = first;
    for (size_t row = 0; row < count; row += lanes) {
        const Floats values = hn::IfThenElse(active_lanes(row, count), load(column, row), first);
        low = hn::Min(low, values);
        high = hn::Max(high, values);
    }
    return {hn::GetLane(hn::MinOfLanes(float_tag, low)), hn::GetLane(hn::MaxOfLanes(float_tag, high))};
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(add_scaled_vector);
HWY_EXPORT(add_scaled_columns);
HWY_EXPORT(multiply_rows);
HWY_EXPORT(find_range);

void add_scaled(Column3& sum, const Column& weight, const Vec3& vector, size_t count) {
    HWY_DYNAMIC_DISPATCH(add_scaled_vector)(sum, weight, vector, count);
}

void add_scaled(Column3& sum, const Column& weight, const Column3& vectors, size_t count) {
    HWY_DYNAMIC_DISPATCH(add_scaled_columns)(sum, weight, vectors, count);
}

void multiply(Column& product, const Column& factor, size_t count) {
    HWY_DYNAMIC_DISPATCH(multiply_rows)(product, factor, count);
}

void expand_uniform(Column& column, size_t count) {
    if (column.is_uniform()) std::fill_n(column.rows.begin(), count, column[0]);
    column.set_uniform(false);
}

ValueRange value_range(const Column& column, size_t count) {
    return column.is_uniform() ? ValueRange{column[0], column[0]} : HWY_DYNAMIC_DISPATCH(find_range)(column, count);
}

}  // namespace plume
#endif
