#include "raster/mesh/mesh_layer.h"

#include <bit>
#include "core/parallel.h"

namespace plume {
namespace {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));
using Half4 = uint16_t __attribute__((vector_size(8)));

/// These two are for finite values, and are several times as fast as GLM's. They move the exponent by a multiplication.
[[gnu::always_inline]] inline glm::vec4 from_halves(const HalfPixel& halves) {
    const Int4 bits = __builtin_convertvector(std::bit_cast<Half4>(halves), Int4);
    const Float4 values = std::bit_cast<Float4>((bits >> 15 != 0) << 31 | (bits & 0x7fff) << 13) * 0x1p112F;
    return {values[0], values[1], values[2], values[3]};
}

[[gnu::always_inline]] inline HalfPixel to_halves(const glm::vec4& values) {
    const auto bits = std::bit_cast<Int4>(Float4{values.x, values.y, values.z, values.w});
    auto magnitude = std::bit_cast<Float4>(bits & 0x7fffffff);
    // Flushing what would be subnormal keeps the multiplication fast.
    magnitude = magnitude > 0x1p-14F ? (magnitude < 65000.F ? magnitude : 65000.F) : 0.F;
    const Int4 halves = (std::bit_cast<Int4>(magnitude * 0x1p-112F) + 0x1000) >> 13 | (bits >> 16 & 0x8000);
    return std::bit_cast<HalfPixel>(__builtin_convertvector(halves, Half4));
}

/// Draws one band, and blends it into the G-buffer.
class BandMerger {
public:
    BandMerger(std::span<const MeshInstance> instances, const View& view, const MeshRasterizer& rasterizer,
               const MeshShading& shading, CpuGBuffer& gbuffer)
        : instances_(instances),
          view_(view),
          rasterizer_(rasterizer),
          shading_(shading),
          gbuffer_(gbuffer),
          eye_(view.eye),
          right_(view.right / view.focal_length),
          down_(view.down / view.focal_length),
          forward_(view.forward) {}

    void merge(size_t band) {
        static thread_local std::vector<float> nearness;
        static thread_local std::vector<MeshRasterizer::Hit> hits;
        constexpr int rows = MeshRasterizer::band_height / 2;
        const size_t stride = 2 * static_cast<size_t>(view_.size.width);
        nearness.resize(std::max(nearness.size(), stride * MeshRasterizer::band_height));
        hits.resize(nearness.size());
        const bool has_meshes = !rasterizer_.is_empty(band);
        if (has_meshes) rasterizer_.draw(band, nearness.data(), hits.data());
        const int top = static_cast<int>(band) * rows;
        for (int y = top; y < std::min(top + rows, view_.size.height); ++y) {
            const float* row = &nearness[2 * stride * (y - top)];
            const MeshRasterizer::Hit* row_hits = &hits[2 * stride * (y - top)];
            for (size_t x = 0; x < stride; x += 2) {
                const size_t index = (y * stride + x) / 2;
                const glm::vec2 center(0.5 * static_cast<double>(x + 1), y + 0.5);

                const glm::vec4 samples(row[x], row[x + 1], row[x + stride], row[x + stride + 1]);
                const float furthest = std::min({samples.x, samples.y, samples.z, samples.w});
                const bool is_covered = has_meshes && furthest != MeshRasterizer::nothing &&
                                        rasterizer_.depth_of(furthest) < gbuffer_.depths[index].x;
                if (!is_covered) shadow_world(index, center);
                if (!has_meshes || samples == glm::vec4(MeshRasterizer::nothing)) continue;
                merge_pixel(index, center, samples,
                            {row_hits[x], row_hits[x + 1], row_hits[x + stride], row_hits[x + stride + 1]});
            }
        }
    }

private:
    glm::vec3 unproject(const glm::vec2& pixel, float depth) const {
        const glm::vec2 offset =
            (pixel - 0.5F * glm::vec2(view_.size.width, view_.size.height)) * (view_.perspective ? depth : 1);
        return eye_ + right_ * offset.x + down_ * offset.y + forward_ * depth;
    }

    /// Takes the blocked sunlight away, as the smoke's shadow does in deferred lighting.
    void shadow_world(size_t index, const glm::vec2& center) {
        if (std::bit_cast<uint64_t>(gbuffer_.sun_light[index]) == 0) return;
        const glm::vec4& depths = gbuffer_.depths[index];
        const float visibility = shading_.shadow().visibility(
            unproject(center, depths.y < 1.1F * depths.x ? glm::mix(depths.y, depths.x, depths.z) : depths.x));
        if (visibility == 1) return;
        const glm::vec4 sun = from_halves(gbuffer_.sun_light[index]);
        const glm::vec4 light = from_halves(gbuffer_.static_light[index]);
        const glm::vec4 blocked = sun * (1 - visibility);
        gbuffer_.static_light[index] =
            to_halves({glm::max(glm::vec3(light - blocked), 0.F), light.a * (1 - blocked.a)});
        gbuffer_.sun_light[index] = to_halves(sun * visibility);
    }

    void merge_pixel(size_t index, const glm::vec2& center, const glm::vec4& nearness,
                     const std::array<MeshRasterizer::Hit, 4>& hits) {
        glm::vec4& depths = gbuffer_.depths[index];
        MeshShading::Sample sum, sample;
        const MeshRasterizer::Hit* shaded = nullptr;
        float coverage = 0, nearest = sky_depth, furthest = 0, mean = 0;
        for (int corner = 0; corner < 4; ++corner) {
            if (nearness[corner] == MeshRasterizer::nothing) continue;
            const float depth = rasterizer_.depth_of(nearness[corner]);
            const float weight = 0.25F * (depth < depths.x ? 1 : depth < depths.y ? 1 - depths.z : 0);
            if (weight == 0) continue;
            const MeshRasterizer::Hit& hit = hits[corner];
            if (shaded == nullptr || shaded->instance != hit.instance ||
                (shaded->triangle != hit.triangle && is_large(hit, depth))) {
                sample = shade(index, center + 0.5F * glm::vec2(corner % 2, corner / 2) - 0.25F, depth, hit);
                shaded = &hit;
            }
            sum = {sum.light + weight * sample.light, sum.sun_light + weight * sample.sun_light,
                   sum.albedo + weight * sample.albedo, sum.normal + weight * sample.normal};
            coverage += weight;
            mean += weight * depth;
            nearest = std::min(nearest, depth);
            furthest = std::max(furthest, depth);
        }
        if (coverage == 0) return;

        const auto blend = [&](LargeArray<HalfPixel>& layer, const glm::vec3& own, bool keeps_alpha) {
            glm::vec4 behind = from_halves(layer[index]);
            behind *= glm::vec4(glm::vec3(1 - coverage), keeps_alpha ? 1 : 1 - coverage);
            layer[index] = to_halves(behind + glm::vec4(own, 0));
        };
        blend(gbuffer_.static_light, sum.light, false);
        blend(gbuffer_.sun_light, sum.sun_light, true);
        if (!gbuffer_.albedo.empty()) {
            blend(gbuffer_.albedo, sum.albedo, true);
            blend(gbuffer_.normal, sum.normal, true);
        }
        if (coverage == 1) {
            depths = {nearest, furthest, std::clamp((furthest - mean) / std::max(furthest - nearest, 1e-20F), 0.F, 1.F),
                      depths.w};
        } else {
            depths = {std::min(nearest, depths.x), depths.y, nearest < depths.x ? coverage : depths.z + coverage,
                      depths.w};
        }
    }

    /// Whether the edges between its faces are long enough to need antialiasing. A smaller one is shaded once in a
    /// pixel.
    bool is_large(const MeshRasterizer::Hit& hit, float depth) const {
        constexpr double min_pixels = 24;
        return instances_[hit.instance].size * view_.focal_length > min_pixels * (view_.perspective ? depth : 1);
    }

    MeshShading::Sample shade(size_t index, const glm::vec2& pixel, float depth, const MeshRasterizer::Hit& hit) const {
        const glm::vec3 position = unproject(pixel, depth);
        const glm::vec3 to_eye = view_.perspective
                                     ? eye_ - position
                                     : -forward_ * std::max(depth - static_cast<float>(view_.camera_depth), 1e-9F);
        MeshShading::Sample sample = shading_.shade(instances_[hit.instance], rasterizer_.level_of(hit.instance),
                                                    hit.triangle, position, to_eye);
        if (gbuffer_.glass.empty() || depth < gbuffer_.depths[index].w) return sample;
        const glm::vec4 glass = from_halves(gbuffer_.glass[index]);
        return {sample.light * glass.a + glm::vec3(glass), sample.sun_light * glass.a, sample.albedo * glass.a,
                sample.normal};
    }

    std::span<const MeshInstance> instances_;
    const View& view_;
    const MeshRasterizer& rasterizer_;
    const MeshShading& shading_;
    CpuGBuffer& gbuffer_;
    glm::vec3 eye_, right_, down_, forward_;
};

}  // namespace

void MeshLayer::draw(std::span<const MeshInstance> instances, const View& view, double time, CpuGBuffer& gbuffer) {
    if (instances.empty()) return;
    shading_.begin(instances, view, time);
    View fine = view;
    fine.size = {2 * view.size.width, 2 * view.size.height};
    fine.focal_length *= 2;
    const MeshRasterizer rasterizer(fine, instances, 2 * max_mesh_error_pixels);
    parallel_for(rasterizer.band_count(),
                 [&](size_t band) { BandMerger(instances, view, rasterizer, shading_, gbuffer).merge(band); });
}

}  // namespace plume
