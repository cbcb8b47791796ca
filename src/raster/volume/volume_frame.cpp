#include "raster/volume/volume_frame.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace plume {
namespace {

/// A volume that would need more slices gets thicker ones.
constexpr double max_slices_per_volume = 8192;

struct DepthRange {
    double nearest = infinity;
    double furthest = -infinity;

    bool empty() const { return nearest > furthest; }
    void extend(const DepthRange& other) {
        *this = {std::min(nearest, other.nearest), std::max(furthest, other.furthest)};
    }
};

/// Half the size of the view-space box round a box of voxels with the given half size.
Vec3 half_extent_in_view(const glm::dmat4& voxel_to_view, const Vec3& half_size) {
    Vec3 extent(0.0);
    for (int axis = 0; axis < 3; ++axis) extent += glm::abs(Vec3(voxel_to_view[axis])) * half_size[axis];
    return extent;
}

double choose_step(const glm::dmat4& view_to_voxel, const glm::ivec3& resolution, const View& view) {
    // A voxel that is not a cube is crossed faster by some rays than by others.
    const Vec2 corner = Vec2(view.size.width, view.size.height) * (view.perspective ? 0.5 / view.focal_length : 0);
    double voxels_per_metre = 0;
    for (const Vec2& side : {Vec2(0, 0), Vec2(-1, -1), Vec2(-1, 1), Vec2(1, -1), Vec2(1, 1)}) {
        const Vec3 direction = glm::normalize(Vec3(side * corner, 1));
        voxels_per_metre = std::max(voxels_per_metre, glm::length(glm::dmat3(view_to_voxel) * direction));
    }
    const double depth = half_extent_in_view(glm::inverse(view_to_voxel), Vec3(resolution)).z;
    return std::max(march_step_voxels / voxels_per_metre, depth / max_slices_per_volume);
}

/// For each tile, the depths between which it sees bricks of the volume.
std::vector<DepthRange> bin_bricks(const ViewVolume& volume, const View& view, glm::ivec2 tiles) {
    // The filter reaches 1.5 sample spacings, which are at most a tenth more than the nominal ones.
    constexpr double reach = 1.65;
    const glm::dmat4 to_view = glm::inverse(volume.view_to_voxel);
    const Vec3 extent = half_extent_in_view(to_view, Vec3(0.5 * brick_side + reach * sample_spacing_voxels));
    const Vec2 size(view.size.width, view.size.height);
    const Vec2 tile_size(tile_width, tile_height);
    std::vector<DepthRange> ranges(static_cast<size_t>(tiles.x) * tiles.y);
    for (const glm::ivec3& coord : volume.packed.occupied) {
        const Vec3 center(to_view * glm::dvec4((Vec3(coord) + 0.5) * double{brick_side}, 1));
        const DepthRange depths{center.z - extent.z, center.z + extent.z};
        if (depths.furthest <= 0) continue;
        Vec2 low(center - extent);
        Vec2 high(center + extent);
        if (view.perspective) {
            const double nearest = std::max(depths.nearest, 1e-3 * volume.step);
            low = glm::min(low / nearest, low / depths.furthest);
            high = glm::max(high / nearest, high / depths.furthest);
        }
        low = low * view.focal_length + 0.5 * size - reach * min_sample_spacing;
        high = high * view.focal_length + 0.5 * size + reach * min_sample_spacing;
        if (!(high.x > 0 && high.y > 0 && low.x < size.x && low.y < size.y)) continue;
        const glm::ivec2 first(glm::max(low, 0.0) / tile_size);
        const glm::ivec2 last(glm::min(high, size - 1.0) / tile_size);
        for (int row = first.y; row <= last.y; ++row) {
            for (int column = first.x; column <= last.x; ++column) ranges[row * tiles.x + column].extend(depths);
        }
    }
    return ranges;
}

/// The slices that one volume asks for. They lie on multiples of `step`, so they stay put as the volume grows.
struct SliceRequest {
    double begin;
    double end;
    double step;
};

/// Where requests overlap, the thinnest slices win.
void cut_slices(std::span<const SliceRequest> requests, std::vector<Slice>& slices) {
    for (double front = -infinity;;) {
        double step = infinity;
        for (const SliceRequest& request : requests) {
            if (request.begin <= front && front < request.end) step = std::min(step, request.step);
        }
        // The next multiple of the step, unless a finer request or the eye comes first.
        double back = step < infinity ? (std::floor(front / step + 0.01) + 1) * step : infinity;
        for (const SliceRequest& request : requests) {
            if (request.begin > front && request.step < step) back = std::min(back, request.begin);
        }
        if (back == infinity || !(back > front)) return;
        if (step < infinity) slices.push_back({static_cast<float>(front), static_cast<float>(back - front)});
        front = back;
    }
}

SliceRange find_slices(std::span<const Slice> slices, const DepthRange& depths) {
    if (depths.empty()) return {};
    const auto index_at = [slices](double depth) {
        const auto is_nearer = [depth](const Slice& slice) { return slice.middle() < depth; };
        return static_cast<int>(std::ranges::partition_point(slices, is_nearer) - slices.begin());
    };
    return {std::max(index_at(depths.nearest) - 1, 0),
            std::min(index_at(depths.furthest) + 2, static_cast<int>(slices.size()))};
}

}  // namespace

glm::vec2 ViewVolume::sample_spacing(const View& view, float depth) const {
    constexpr double max_level = 48;
    const double pixels_per_metre = view.focal_length / (view.perspective ? std::max<double>(depth, 0.5 * step) : 1);
    glm::vec2 spacing;
    for (int axis = 0; axis < 2; ++axis) {
        const double wanted = sample_spacing_voxels * pixels_per_metre / glm::length(Vec3(view_to_voxel[axis]));
        const double level = std::clamp(std::round(4 * std::log2(wanted / min_sample_spacing)), 0.0, max_level);
        spacing[axis] = min_sample_spacing * static_cast<float>(std::exp2(level / 4));
    }
    return spacing;
}

void VolumeFrame::prepare(std::span<const LitVolume> volumes, const ViewConstants& constants) {
    constants_ = constants;
    count_ = 0;
    slices_.clear();
    if (volumes_.size() < volumes.size()) volumes_.resize(volumes.size());
    const View& view = constants.view;
    const glm::dmat4 view_to_world({view.right, 0}, {view.down, 0}, {view.forward, 0}, {view.eye, 1});
    std::vector<std::vector<DepthRange>> tile_depths;
    std::vector<SliceRequest> requests;
    for (const LitVolume& source : volumes) {
        ViewVolume& volume = volumes_[count_];
        volume.material = source.volume.material;
        volume.material.glow *= static_cast<float>(constants.exposure_scale);
        volume.view_to_voxel =
            glm::translate(glm::dmat4(1), Vec3(1.0)) * glm::inverse(source.volume.voxel_to_world) * view_to_world;
        volume.velocity = source.volume.velocity;
        volume.view_to_velocity = glm::inverse(source.volume.velocity_to_world) * view_to_world;
        if (!std::isnormal(glm::determinant(volume.view_to_voxel))) continue;
        const double step = volume.step = choose_step(volume.view_to_voxel, source.volume.voxels->resolution(), view);
        pack_volume(source, step, constants.exposure_scale, volume.packed);

        std::vector<DepthRange> depths = bin_bricks(volume, view, {tile_columns(), tile_rows()});
        DepthRange all;
        for (const DepthRange& range : depths) all.extend(range);
        if (all.empty()) continue;
        // One slice behind the eye feeds the filter of the first in front of it.
        requests.push_back({std::max(std::floor(all.nearest / step) - 2, -1.0) * step,
                            (std::ceil(all.furthest / step) + 3) * step, step});
        tile_depths.push_back(std::move(depths));
        ++count_;
    }
    cut_slices(requests, slices_);
    for (size_t index = 0; index < count_; ++index) {
        volumes_[index].tile_slices.clear();
        for (const DepthRange& depths : tile_depths[index])
            volumes_[index].tile_slices.push_back(find_slices(slices_, depths));
    }
    motion_.measure(*this);
}

float VolumeFrame::fade(const Slice& slice) const {
    if (slice.middle() <= 0) return 0;
    const auto near_fade = static_cast<float>(constants_->near_fade);
    return slice.middle() < near_fade ? slice.middle() / near_fade : 1;
}

SliceRange VolumeFrame::slices_of_tile(size_t tile) const {
    SliceRange range;
    for (const ViewVolume& volume : volumes()) range.extend(volume.tile_slices[tile]);
    return range;
}

}  // namespace plume
