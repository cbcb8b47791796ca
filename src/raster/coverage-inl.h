/// A splat's coverage and texture lookups for a vector of pixels. shaders/splat.glsl is the GL counterpart.

#include "core/simd/lanes-inl.h"
#include "splat/atlas/texture_atlas.h"

#if defined(PLUME_RASTER_COVERAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RASTER_COVERAGE_INL
#undef PLUME_RASTER_COVERAGE_INL
#else
#define PLUME_RASTER_COVERAGE_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Premultiplied alpha.
struct Texel {
    Floats3 rgb;
    Floats alpha;
};

HWY_INLINE Texel mix(const Texel& from, const Texel& to, Floats fraction) {
    return {from.rgb + (to.rgb - from.rgb) * fraction, mix(from.alpha, to.alpha, fraction)};
}

/// Antialiased coverage of the region `distance` < 1. `sharpness` is in pixels per unit of distance.
HWY_INLINE Floats edge_coverage(Floats distance, float sharpness) {
    return clamp((broadcast(1) - distance) * broadcast(sharpness) + broadcast(0.5F), 0, 1);
}

HWY_INLINE Floats square_coverage(const Splat& splat, Floats u, Floats v) {
    return edge_coverage(hn::Abs(u), splat.edge_sharpness.x) * edge_coverage(hn::Abs(v), splat.edge_sharpness.y);
}

/// One image of the atlas, filtered bilinearly and clamped to its edges.
class AtlasImage {
public:
    AtlasImage(const uint32_t* atlas, uint32_t shifted_handle)
        : header_(atlas + (shifted_handle >> 8) * TextureAtlas::alignment) {}

    HWY_INLINE Floats sample_mask(Floats u, Floats v) const {
        const LinearTap x(u, width());
        const LinearTap y(v, height());
        const Uints taps =
            gather(hn::ConvertTo(int_tag, y.first) * broadcast_int(width()) + hn::ConvertTo(int_tag, x.first));
        const Floats upper = mix(extract_bits<0, 8>(taps), extract_bits<8, 8>(taps), x.fraction);
        const Floats lower = mix(extract_bits<16, 8>(taps), extract_bits<24, 8>(taps), x.fraction);
        return mix(upper, lower, y.fraction) * broadcast(1.F / 255);
    }

    HWY_INLINE Texel sample_rgba(Floats u, Floats v) const {
        const LinearTap x(u, width());
        const LinearTap y(v, height());
        const Ints left = hn::ConvertTo(int_tag, x.first);
        const Ints top = hn::ConvertTo(int_tag, y.first);
        const Ints right = hn::Min(left + broadcast_int(1), broadcast_int(width() - 1));
        const auto row = [&](Ints index) HWY_ATTR {
            const Ints start = index * broadcast_int(width());
            return mix(texel(start + left), texel(start + right), x.fraction);
        };
        const Texel sum = mix(row(top), row(hn::Min(top + broadcast_int(1), broadcast_int(height() - 1))), y.fraction);
        return {sum.rgb * broadcast(1.F / 65535), sum.alpha * broadcast(1.F / 65535)};
    }

private:
    /// Linear filtering along one axis: the lower texel, and the weight of the next.
    struct LinearTap {
        Floats first, fraction;

        HWY_INLINE LinearTap(Floats coordinate, int32_t texels) {
            const float half = 0.5F * static_cast<float>(texels);
            const Floats texel_coordinate =
                clamp(coordinate * broadcast(half) + broadcast(half - 0.5F), 0, 2 * half - 1);
            first = hn::Floor(texel_coordinate);
            fraction = texel_coordinate - first;
        }
    };

    template <int shift, int bits>
    static HWY_INLINE Floats extract_bits(Uints words) {
        return hn::ConvertTo(float_tag,
                             hn::BitCast(int_tag, hn::ShiftRight<shift>(words) & broadcast_uint((1 << bits) - 1)));
    }

    int32_t width() const { return static_cast<int32_t>(header_[0]); }
    int32_t height() const { return static_cast<int32_t>(header_[1]); }
    HWY_INLINE Uints gather(Ints index) const {
        return hn::GatherIndex(uint_tag, header_ + TextureAtlas::header_words, index);
    }

    HWY_INLINE Texel texel(Ints index) const {
        const Uints red_green = gather(index + index);
        const Uints blue_alpha = gather(index + index + broadcast_int(1));
        return {{extract_bits<0, 16>(red_green), extract_bits<16, 16>(red_green), extract_bits<0, 16>(blue_alpha)},
                extract_bits<16, 16>(blue_alpha)};
    }

    const uint32_t* header_;
};

/// Calls `sample(image)` on the splat's two images, which are mip levels or sprite sheet frames, and blends them.
template <class Sample>
HWY_INLINE auto sample_images(const Splat& splat, const uint32_t* atlas, const Sample& sample) {
    const auto first = sample(AtlasImage(atlas, splat.first_image));
    const uint32_t fraction = splat.second_image & 0xff;
    if (fraction == 0) return first;
    return mix(first, sample(AtlasImage(atlas, splat.second_image)), broadcast(static_cast<float>(fraction) / 255));
}

/// The factor on a ribbon's colour at (u, v); see `RibbonShape`.
HWY_INLINE Texel ribbon_shading(const Splat& splat, Floats u, Floats v) {
    const RibbonShape shape(splat);
    u = clamp(u, -1, 1);
    v = clamp(v, -1, 1);
    const Floats symmetric = broadcast(1) + broadcast(shape.cross_curve) * u * u;
    const auto across = [&](float slope) HWY_ATTR { return hn::Max(symmetric + broadcast(slope) * u, broadcast(0)); };
    return {Floats3{across(shape.cross_slope.r), across(shape.cross_slope.g), across(shape.cross_slope.b)} *
                (broadcast(1) + broadcast(shape.light_slope) * v),
            broadcast(1) + broadcast(shape.alpha_slope) * v};
}

/// For `Footprint::image` this is only the quad's coverage, without the texture's alpha.
template <Footprint footprint>
HWY_INLINE Floats footprint_coverage(const Splat& splat, const uint32_t* atlas, Floats u, Floats v) {
    if constexpr (footprint == Footprint::soft) {
        const Floats falloff = hn::Max((broadcast(1) - v * v) - u * u, broadcast(0));
        return falloff * falloff;
    } else if constexpr (footprint == Footprint::disc) {
        return edge_coverage(hn::Sqrt(u * u + v * v), splat.edge_sharpness.x);
    } else if constexpr (footprint == Footprint::ribbon) {
        const float taper = RibbonShape(splat).taper;
        const Floats narrowing = broadcast(std::abs(taper)) - broadcast(taper) * clamp(v, -1, 1);
        // In widths of the antialiased edge.
        const Floats sharpness = broadcast(splat.edge_sharpness.x);
        const Floats half_width = (broadcast(1) - narrowing) * sharpness;
        const Floats across =
            clamp(hn::Max(half_width, broadcast(0.5F)) - hn::Abs(u) * sharpness + broadcast(0.5F), 0, 1);
        return across * hn::Min(half_width + half_width, broadcast(1)) *
               edge_coverage(hn::Abs(v), splat.edge_sharpness.y);
    } else if constexpr (footprint == Footprint::mask) {
        return square_coverage(splat, u, v) *
               sample_images(splat, atlas, [&](const AtlasImage& image) HWY_ATTR { return image.sample_mask(u, v); });
    } else {
        return square_coverage(splat, u, v);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
