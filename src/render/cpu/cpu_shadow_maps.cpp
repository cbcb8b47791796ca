#include "render/cpu/cpu_shadow_maps.h"

#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "render/cpu/cpu_shadow_maps.cpp"
#include "render/cpu/alpha_test-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Returns the area that it drew in.
Rect draw_depths(const PropVertices& mesh, const std::optional<AlphaMask>& mask, const TriangleSetup& setup,
                 HostDepthArray& maps, int layer) {
    static thread_local std::vector<TriangleSetup::Vertex> scratch;
    scratch.resize(std::max(scratch.size(), mesh.vertices.size()));
    TriangleSetup::Vertex* const transformed = scratch.data();
    std::ranges::transform(mesh.vertices, transformed,
                           [&](const WorldVertex& vertex) { return setup.transform(vertex.position); });

    const Rect whole{0, 0, maps.side, maps.side};
    const auto fill = [texels = maps.at(layer, 0, 0), stride = maps.row_stride](const Fragments& fragments) HWY_ATTR {
        constexpr hn::Rebind<uint16_t, std::decay_t<decltype(int_tag)>> texel_tag;
        uint16_t* const target = texels + static_cast<ptrdiff_t>(fragments.row) * stride + fragments.x;
        const Floats depth =
            hn::IfThenElse(fragments.is_covered, clamp(hn::Neg(fragments.nearness), 0, 1), broadcast(1));
        const Ints nearest = hn::Min(hn::NearestInt(depth * broadcast(UINT16_MAX)),
                                     hn::PromoteTo(int_tag, hn::LoadU(texel_tag, target)));
        hn::StoreU(hn::DemoteTo(texel_tag, nearest), texel_tag, target);
    };
    Rect drawn;
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t* indices = &mesh.indices[first];
        const WorldVertex* vertices = mesh.vertices.data();
        setup.assemble(vertices, transformed, indices, [&](const ScreenTriangle& triangle) HWY_ATTR {
            drawn = drawn.enclosing(setup.area_of(triangle));
            if (!mask) return scan_triangle(triangle, whole, fill);
            const AlphaTest test(*mask, setup, {&vertices[indices[0]], &vertices[indices[1]], &vertices[indices[2]]},
                                 triangle);
            scan_triangle(triangle, whole, [&](const Fragments& fragments) HWY_ATTR { fill(test.apply(fragments)); });
        });
    }
    return drawn;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(draw_depths);

namespace {

class CpuShadowMaps final : public ShadowMapArray {
public:
    CpuShadowMaps(int resolution, size_t layers, bool has_moving_casters)
        : maps_(resolution, layers), moving_areas_(layers) {
        if (has_moving_casters) static_maps_.emplace(resolution, layers);
    }

    void draw_static_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip,
                             int first_layer) override {
        for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
            if (batch.mask) batch.mask->map->host_copy();  // only this thread may call GL
        }
        HostDepthArray& target = static_maps_ ? *static_maps_ : maps_;
        parallel_for(to_clip.size(), [&](size_t index) {
            const int layer = first_layer + static_cast<int>(index);
            target.clear(layer);
            const Rect drawn = draw_casters(geometry, false, to_clip[index], target, layer);
            if (!static_maps_) maps_.update_ranges(layer, drawn);
            moving_areas_[layer] = {0, 0, maps_.side, maps_.side};
        });
    }

    void draw_moving_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip) override {
        parallel_for(to_clip.size(), [&](size_t index) {
            const int layer = static_cast<int>(index);
            const Rect before = moving_areas_[layer];
            for (int y = before.top; y < before.bottom && !before.empty(); ++y)
                std::copy_n(static_maps_->at(layer, before.left, y), before.width(), maps_.at(layer, before.left, y));
            moving_areas_[layer] = draw_casters(geometry, true, to_clip[layer], maps_, layer);
            maps_.update_ranges(layer, before.enclosing(moving_areas_[layer]));
        });
    }

    gl::Uniform uniform(const char* name) const override { return {name, &maps_}; }

private:
    /// Returns the area that it drew in.
    static Rect draw_casters(const WorldGeometry& geometry, bool moving, const glm::mat4& to_clip, HostDepthArray& maps,
                             int layer) {
        Rect drawn;
        for (const WorldGeometry::DrawBatch& batch : geometry.batches()) {
            if (!batch.casts_shadows(moving)) continue;
            const TriangleSetup setup(glm::dmat4(to_clip) * batch.pose.matrix(), maps.side, bias,
                                      is_directional(to_clip));
            for (const WorldGeometry::Part& part : batch.parts) {
                if (setup.culls(part.triangles.bounds)) continue;
                drawn =
                    drawn.enclosing(HWY_DYNAMIC_DISPATCH(draw_depths)(part.triangles, batch.mask, setup, maps, layer));
            }
        }
        return drawn;
    }

    HostDepthArray maps_;
    std::optional<HostDepthArray> static_maps_;  ///< The static casters alone. Only kept if other casters move.
    std::vector<Rect> moving_areas_;             ///< For each layer, where it differs from `static_maps_`.
};

}  // namespace

std::unique_ptr<ShadowMapArray> make_cpu_shadow_maps(int resolution, size_t layers, bool has_moving_casters) {
    return std::make_unique<CpuShadowMaps>(resolution, layers, has_moving_casters);
}

}  // namespace plume
#endif
