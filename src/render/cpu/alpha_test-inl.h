/// The alpha test of shaders/depth.frag, for the CPU's shadow maps. Extends glsl-inl.h.

#include "raster/scanline-inl.h"
#include "render/cpu/texture-inl.h"
#include "render/cpu/triangle_setup.h"
#include "render/world/model_materials.h"

#if defined(PLUME_RENDER_CPU_ALPHA_TEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_ALPHA_TEST_INL
#undef PLUME_RENDER_CPU_ALPHA_TEST_INL
#else
#define PLUME_RENDER_CPU_ALPHA_TEST_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

/// For one triangle.
class AlphaTest {
public:
    /// `triangle` is a piece of `corners`. The mask's map must have its host copy already.
    AlphaTest(const AlphaMask& mask, const TriangleSetup& setup, const TriangleSetup::Corners& corners,
              const ScreenTriangle& triangle)
        : map_(&mask.map->host_copy()), cutoff_(mask.cutoff), origin_(triangle.a) {
        glm::dmat3x4 attributes;
        for (int index = 0; index < 3; ++index)
            attributes[index] = {glm::vec2(corners[index]->noise_coord), mask.factor * corners[index]->color_gloss.a,
                                 1};
        planes_ = attributes * setup.pixel_to_weights(corners, origin_);
    }

    HWY_INLINE Fragments apply(Fragments fragments) const {
        if (any_lane(fragments.is_covered))
            fragments.is_covered = passes(pixel_centers(fragments.x, fragments.row), fragments.is_covered).lanes;
        return fragments;
    }

private:
    HWY_NOINLINE Bool passes(const vec2& pixel, const Bool& is_covered) const {
        const auto plane = [this](int index) HWY_ATTR {
            return vec4(planes_[index].x, planes_[index].y, planes_[index].z, planes_[index].w);
        };
        const vec4 scaled = plane(0) * (pixel.x - origin_.x) + plane(1) * (pixel.y - origin_.y) + plane(2);
        const Float w = choose(is_covered, 1 / scaled.w, 0);
        const vec2 uv = scaled.swizzle<0, 1>() * w;
        const auto derivative = [&](const vec4& step) HWY_ATTR { return (step.swizzle<0, 1>() - uv * step.w) * w; };
        return is_covered &&
               scaled.z * w * textureGrad(map_, uv, derivative(plane(0)), derivative(plane(1))).w >= cutoff_;
    }

    sampler2D map_;
    float cutoff_;
    glm::vec2 origin_;
    glm::mat3x4 planes_{};  ///< From the pixel to u, v, alpha and 1, each over w.
};

}  // namespace plume::HWY_NAMESPACE::glsl

namespace plume::HWY_NAMESPACE {
using glsl::AlphaTest;
}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
