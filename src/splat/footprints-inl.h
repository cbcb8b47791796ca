/// A splat's coverage and texture lookups for a vector of pixels. shaders/splat.frag is the GL counterpart.

#include "sim/lanes-inl.h"
#include "splat/atlas.h"

#if defined(PLUME_SPLAT_FOOTPRINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_FOOTPRINTS_INL
#undef PLUME_SPLAT_FOOTPRINTS_INL
#else
#define PLUME_SPLAT_FOOTPRINTS_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Premultiplied alpha.
struct Texel {
    Floats3 rgb;
    Floats alpha;
};

HWY_INLINE Texel mix(const Texel& from, const Texel& to, Floats share) {
    return {from.rgb + (to.rgb - from.rgb) * share, mix(from.alpha, to.alpha, share)};
}

/// Antialiased coverage of the region `distance` < 1. `sharpness` is in pixels per unit of distance.
HWY_INLINE Floats inside_edge(Floats distance, float sharpness) {
    return clamp((all(1) - distance) * all(sharpness) + all(0.5F), 0, 1);
}

HWY_INLINE Floats inside_square(const Splat& splat, Floats u, Floats v) {
    return inside_edge(hn::Abs(u), splat.edge_sharpness.x) * inside_edge(hn::Abs(v), splat.edge_sharpness.y);
}

/// One image of the atlas, filtered bilinearly and clamped to its edges.
class AtlasImage {
public:
    AtlasImage(const uint32_t* atlas, uint32_t shifted_handle)
        : header_(atlas + (shifted_handle >> 8) * Atlas::alignment) {}

    HWY_INLINE Floats mask(Floats u, Floats v) const {
        const Tap x(u, width());
        const Tap y(v, height());
        const Words taps =
            gather(hn::ConvertTo(int_tag, y.first) * all_ints(width()) + hn::ConvertTo(int_tag, x.first));
        const Floats upper = mix(field<0, 8>(taps), field<8, 8>(taps), x.share);
        const Floats lower = mix(field<16, 8>(taps), field<24, 8>(taps), x.share);
        return mix(upper, lower, y.share) * all(1.F / 255);
    }

    HWY_INLINE Texel picture(Floats u, Floats v) const {
        const Tap x(u, width());
        const Tap y(v, height());
        const Ints left = hn::ConvertTo(int_tag, x.first);
        const Ints top = hn::ConvertTo(int_tag, y.first);
        const Ints right = hn::Min(left + all_ints(1), all_ints(width() - 1));
        const auto row = [&](Ints index) HWY_ATTR {
            const Ints start = index * all_ints(width());
            return mix(texel(start + left), texel(start + right), x.share);
        };
        const Texel sum = mix(row(top), row(hn::Min(top + all_ints(1), all_ints(height() - 1))), y.share);
        return {sum.rgb * all(1.F / 65535), sum.alpha * all(1.F / 65535)};
    }

private:
    /// Linear filtering along one axis: the lower texel, and the weight of the next.
    struct Tap {
        Floats first, share;

        HWY_INLINE Tap(Floats coordinate, int32_t texels) {
            const float half = 0.5F * static_cast<float>(texels);
            const Floats at = clamp(coordinate * all(half) + all(half - 0.5F), 0, 2 * half - 1);
            first = hn::Floor(at);
            share = at - first;
        }
    };

    template <int shift, int bits>
    static HWY_INLINE Floats field(Words words) {
        return hn::ConvertTo(float_tag,
                             hn::BitCast(int_tag, hn::ShiftRight<shift>(words) & all_words((1 << bits) - 1)));
    }

    int32_t width() const { return static_cast<int32_t>(header_[0]); }
    int32_t height() const { return static_cast<int32_t>(header_[1]); }
    HWY_INLINE Words gather(Ints index) const {
        return hn::GatherIndex(word_tag, header_ + Atlas::header_words, index);
    }

    HWY_INLINE Texel texel(Ints index) const {
        const Words red_green = gather(index + index);
        const Words blue_alpha = gather(index + index + all_ints(1));
        return {{field<0, 16>(red_green), field<16, 16>(red_green), field<0, 16>(blue_alpha)},
                field<16, 16>(blue_alpha)};
    }

    const uint32_t* header_;
};

/// Calls `sample(image)` on the splat's two images, which are mip levels or sprite sheet frames, and blends them.
template <class Read>
HWY_INLINE auto read_images(const Splat& splat, const uint32_t* atlas, const Read& read) {
    const auto first = read(AtlasImage(atlas, splat.first_image));
    const uint32_t share = splat.second_image & 0xff;
    if (share == 0) return first;
    return mix(first, read(AtlasImage(atlas, splat.second_image)), all(static_cast<float>(share) / 255));
}

/// The factor on a ribbon's colour at (u, v); see `RibbonShape`.
HWY_INLINE Texel ribbon_shading(const Splat& splat, Floats u, Floats v) {
    const RibbonShape shape(splat);
    u = clamp(u, -1, 1);
    v = clamp(v, -1, 1);
    const Floats even = all(1) + all(shape.cross_curve) * u * u;
    const auto across = [&](float slope) HWY_ATTR { return hn::Max(even + all(slope) * u, all(0)); };
    return {Floats3{across(shape.cross_slope.r), across(shape.cross_slope.g), across(shape.cross_slope.b)} *
                (all(1) + all(shape.light_slope) * v),
            all(1) + all(shape.alpha_slope) * v};
}

/// For `Footprint::image` this is only the quad's coverage, without the texture's alpha.
template <Footprint footprint>
HWY_INLINE Floats coverage(const Splat& splat, const uint32_t* atlas, Floats u, Floats v) {
    if constexpr (footprint == Footprint::soft) {
        const Floats root = hn::Max((all(1) - v * v) - u * u, all(0));
        return root * root;
    } else if constexpr (footprint == Footprint::disc) {
        return inside_edge(hn::Sqrt(u * u + v * v), splat.edge_sharpness.x);
    } else if constexpr (footprint == Footprint::ribbon) {
        const float taper = RibbonShape(splat).taper;
        const Floats narrowing = all(std::abs(taper)) - all(taper) * clamp(v, -1, 1);
        return inside_square(splat, hn::Abs(u) + narrowing, v);
    } else if constexpr (footprint == Footprint::mask) {
        return inside_square(splat, u, v) *
               read_images(splat, atlas, [&](const AtlasImage& image) HWY_ATTR { return image.mask(u, v); });
    } else {
        return inside_square(splat, u, v);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
