#include "sim/air/volume/face_courants.h"

#include <algorithm>

#include "sim/air/grid/float4.h"

namespace plume::air {
namespace {

/// The cells that a row's eight voxels lie in, along an axis across it.
struct CellSpan {
    int first;  ///< In the grid.
    int count;
    std::array<int, brick_side> cell;      ///< For each voxel, counted from `first`.
    std::array<float, brick_side> offset;  ///< From that cell's centre, in cells.

    CellSpan(const GasGrid& gas, int axis, int brick) : first(brick * brick_side / gas.subdivide) {
        for (int i = 0; i < brick_side; ++i) {
            const int voxel = std::min(brick * brick_side + i, gas.resolution()[axis] - 1);
            cell[i] = voxel / gas.subdivide - first;
            offset[i] = (static_cast<float>(voxel % gas.subdivide) + 0.5F) / static_cast<float>(gas.subdivide) - 0.5F;
        }
        count = cell.back() + 1;
    }
};

/// Spreads one plane of the cells' faces over a row's lines.
class FacePlane {
public:
    FacePlane(const GasFlow& flow, const GasGrid& gas, const BrickRow& row, float scale)
        : flow_(flow),
          axis_(row.axis),
          u_(gas, row.u_axis(), row.first[row.u_axis()]),
          v_(gas, row.v_axis(), row.first[row.v_axis()]),
          u_stride_(flow.grid.stride(row.u_axis())),
          v_stride_(flow.grid.stride(row.v_axis())),
          first_index_(flow.grid.index(CellCoord(0)) + u_.first * u_stride_ + v_.first * v_stride_),
          scale_(scale),
          has_slopes_(gas.subdivide > 1) {}

    void spread(int face, RowSlice& slice) const {
        const size_t first = first_index_ + face * flow_.grid.stride(axis_);
        if (has_slopes_) return spread_with_slopes(first, slice);
        for (int v = 0; v < brick_side; ++v) {
            for (int u = 0; u < brick_side; ++u) {
                slice[u + brick_side * v] =
                    scale_ * flow_.at_face(axis_, first + u_.cell[u] * u_stride_ + v_.cell[v] * v_stride_);
            }
        }
    }

private:
    static constexpr int patch_side = brick_side / 2 + 2;

    void spread_with_slopes(size_t first, RowSlice& slice) const {
        // The faces that the row crosses, and a border of one.
        std::array<std::array<float, patch_side>, patch_side> patch;
        std::array<uint32_t, patch_side> open{};  // one bit for each u
        for (int v = 0; v < v_.count + 2; ++v) {
            size_t index = first + v * v_stride_ - v_stride_ - u_stride_;
            for (int u = 0; u < u_.count + 2; ++u, index += u_stride_) {
                patch[v][u] = scale_ * flow_.at_face(axis_, index);
                open[v] |= static_cast<uint32_t>(flow_.grid.has(index, flag::open_face(axis_))) << u;
            }
        }
        int line_v = 0;
        for (int v = 1; v <= v_.count; ++v) {
            const uint32_t open_along_u = open[v] & open[v] << 1 & open[v] >> 1;
            const uint32_t open_along_v = open[v - 1] & open[v] & open[v + 1];
            std::array<float, brick_side> value, slope;
            for (int line_u = 0; line_u < brick_side; ++line_u) {
                const int u = u_.cell[line_u] + 1;
                const float along_u = (open_along_u >> u & 1) != 0 ? patch[v][u + 1] - patch[v][u - 1] : 0;
                value[line_u] = patch[v][u] + 0.5F * u_.offset[line_u] * along_u;
                slope[line_u] = (open_along_v >> u & 1) != 0 ? 0.5F * (patch[v + 1][u] - patch[v - 1][u]) : 0;
            }
            for (; line_v < brick_side && v_.cell[line_v] + 1 == v; ++line_v) {
                for (int u = 0; u < brick_side; u += 4) {
                    store_float4(load_float4(&value[u]) + load_float4(&slope[u]) * v_.offset[line_v],
                                 &slice[u + brick_side * line_v]);
                }
            }
        }
    }

    const GasFlow& flow_;
    int axis_;
    CellSpan u_, v_;
    size_t u_stride_, v_stride_;
    size_t first_index_;
    float scale_;
    bool has_slopes_;
};

}  // namespace

void compute_face_courants(const GasFlow& flow, const GasGrid& gas, const BrickRow& row, double seconds,
                           std::span<RowSlice> courants) {
    const FacePlane plane(flow, gas, row, static_cast<float>(seconds / gas.voxel_size));
    const int first = row.first[row.axis] * brick_side;
    RowSlice low, high;
    plane.spread(first / gas.subdivide, high);
    for (size_t i = 0; i < courants.size(); ++i) {
        const int face = first + static_cast<int>(i);
        const int within = face % gas.subdivide;
        if (within == 0) courants[i] = high;
        if ((within == 0 && i + 1 < courants.size()) || i == 0) {
            low = high;
            plane.spread(face / gas.subdivide + 1, high);
        }
        if (within == 0) continue;
        const float fraction = static_cast<float>(within) / static_cast<float>(gas.subdivide);
        for (size_t line = 0; line < low.size(); line += 4) {
            const Float4 from = load_float4(&low[line]);
            store_float4(from + (load_float4(&high[line]) - from) * fraction, &courants[i][line]);
        }
    }
}

}  // namespace plume::air
