#include "raster/volume/volume_frame.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace plume {
namespace {

/// A volume that would need more slices gets thicker ones.
constexpr double max_slices_per_volume = 8192;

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

/// Sets the footprints of the bricks that are in view, all but their slices.
void project_bricks(const View& view, ViewVolume& volume) {
    // The filter reaches 1.5 sample spacings, which are at most a tenth more than the nominal ones.
    constexpr double reach = 1.65;
    const glm::dmat4 to_view = glm::inverse(volume.view_to_voxel);
    const Vec3 margin(reach * sample_spacing_voxels / glm::length(Vec3(volume.view_to_voxel[0])),
                      reach * sample_spacing_voxels / glm::length(Vec3(volume.view_to_voxel[1])), 1e-3 * volume.step);
    const Vec2 size(view.size.width, view.size.height);
    volume.footprints.clear();
    for (const OccupiedBox& box : volume.packed.boxes) {
        const Vec3 center(to_view * glm::dvec4(0.5 * Vec3(box.low + box.high), 1));
        const Vec3 extent = half_extent_in_view(to_view, 0.5 * Vec3(box.high - box.low)) + margin;
        const double nearest = center.z - extent.z;
        const double furthest = center.z + extent.z;
        if (furthest <= 0) continue;
        Vec2 low(center - extent);
        Vec2 high(center + extent);
        if (view.perspective && nearest > 0) {
            low = glm::min(low / nearest, low / furthest);
            high = glm::max(high / nearest, high / furthest);
        } else if (view.perspective) {
            // It reaches behind the eye, where the slice that feeds the filter is seen mirrored.
            const Vec2 half_view = 0.5 * size * (std::max(furthest, volume.step) / view.focal_length);
            if (glm::any(glm::greaterThan(glm::max(low, -high), half_view))) continue;
            low = Vec2(-infinity);
            high = Vec2(infinity);
        }
        low = glm::max(low * view.focal_length + 0.5 * size - reach * min_sample_spacing, 0.0);
        high = glm::min(high * view.focal_length + 0.5 * size + reach * min_sample_spacing, size);
        if (!(low.x < high.x && low.y < high.y)) continue;
        const glm::u16vec2 first(low);
        const glm::u16vec2 end(glm::ceil(high));
        volume.footprints.push_back({{first.x, first.y, end.x, end.y},
                                     static_cast<float>(nearest),
                                     static_cast<float>(furthest),
                                     {},
                                     box.is_fire});
    }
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

/// Finds each footprint's slices, and the footprints and slices of each tile.
void bin_footprints(std::span<const Slice> slices, glm::ivec2 tiles, ViewVolume& volume) {
    const auto index_at = [slices](float depth) {
        const auto is_nearer = [depth](const Slice& slice) { return slice.middle() < depth; };
        return static_cast<int>(std::ranges::partition_point(slices, is_nearer) - slices.begin());
    };
    volume.tile_slices.assign(static_cast<size_t>(tiles.x) * tiles.y, {});
    volume.tile_footprints.resize(volume.tile_slices.size());
    for (std::vector<uint32_t>& bin : volume.tile_footprints) bin.clear();
    for (size_t index = 0; index < volume.footprints.size(); ++index) {
        BrickFootprint& footprint = volume.footprints[index];
        footprint.slices = {index_at(footprint.nearest), index_at(footprint.furthest)};
        if (footprint.slices.empty()) continue;
        const SliceRange padded{std::max(footprint.slices.begin - 1, 0),
                                std::min(footprint.slices.end + 2, static_cast<int>(slices.size()))};
        const PixelBox& box = footprint.pixels;
        for (int row = box.top / tile_height; row * tile_height < box.bottom; ++row) {
            for (int column = box.left / tile_width; column * tile_width < box.right; ++column) {
                volume.tile_slices[row * tiles.x + column].extend(padded);
                volume.tile_footprints[row * tiles.x + column].push_back(static_cast<uint32_t>(index));
            }
        }
    }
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

void VolumeFrame::prepare(std::span<const LitVolume> volumes, const ViewConstants& constants,
                          const DeviceVolumes* for_device) {
    constants_ = constants;
    for_device_ = for_device;
    count_ = 0;
    slices_.clear();
    if (volumes_.size() < volumes.size()) volumes_.resize(volumes.size());
    const View& view = constants.view;
    const glm::dmat4 view_to_world({view.right, 0}, {view.down, 0}, {view.forward, 0}, {view.eye, 1});
    std::vector<SliceRequest> requests;
    for (const LitVolume& source : volumes) {
        ViewVolume& volume = volumes_[count_];
        volume.material = source.volume.material;
        volume.material.glow *= static_cast<float>(constants.exposure_scale);
        volume.view_to_voxel =
            glm::translate(glm::dmat4(1), Vec3(1.0)) * glm::inverse(source.volume.voxel_to_world) * view_to_world;
        volume.source = &source.volume;
        volume.view_to_velocity = glm::inverse(source.volume.velocity_to_world) * view_to_world;
        if (!std::isnormal(glm::determinant(volume.view_to_voxel))) continue;
        const double step = volume.step = choose_step(volume.view_to_voxel, source.volume.voxels->resolution(), view);
        pack_volume(source, step, constants.exposure_scale, volume.packed);

        project_bricks(view, volume);
        if (volume.footprints.empty()) continue;
        const float nearest = std::ranges::min(volume.footprints, {}, &BrickFootprint::nearest).nearest;
        const float furthest = std::ranges::max(volume.footprints, {}, &BrickFootprint::furthest).furthest;
        // One slice behind the eye feeds the filter of the first in front of it.
        requests.push_back(
            {std::max(std::floor(nearest / step) - 2, -1.0) * step, (std::ceil(furthest / step) + 3) * step, step});
        ++count_;
    }
    cut_slices(requests, slices_);
    for (size_t index = 0; index < count_; ++index)
        bin_footprints(slices_, {tile_columns(), tile_rows()}, volumes_[index]);
    motion_.measure(*this);
}

void VolumeFrame::clear() {
    for (ViewVolume& volume : volumes_) release(volume.packed.bricks);
    count_ = 0;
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
