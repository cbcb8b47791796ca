#include "splat/tile_compose.h"

#include <cstring>

#define HWY_TARGET_INCLUDE "splat/tile_compose.cpp"
#include "splat/light/corners-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

HWY_INLINE Floats3 load3(const float* pixel) {
    return {hn::Load(float_tag, pixel), hn::Load(float_tag, pixel + block_pixels),
            hn::Load(float_tag, pixel + 2 * block_pixels)};
}

constexpr hn::Rebind<uint16_t, decltype(float_tag)> half_tag;

/// Converts to half floats, rounding to nearest even. Highway's own conversion truncates where the CPU has none.
HWY_INLINE auto to_half(Floats value) {
    const Floats bounded = clamp(value, 0, 65504);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    return hn::BitCast(half_tag, hn::DemoteTo(hn::Rebind<hwy::float16_t, decltype(float_tag)>(), bounded));
#else
    const Ints bits = hn::BitCast(int_tag, bounded);
    const Ints normal =
        hn::ShiftRight<13>(bits + all_ints(0xfff - (112 << 23)) + (hn::ShiftRight<13>(bits) & all_ints(1)));
    const Ints subnormal = hn::NearestInt(hn::Min(bounded, all(0x1p-14F)) * all(0x1p24F));
    return hn::DemoteTo(half_tag, hn::IfThenElse(bits < all_ints(113 << 23), subnormal, normal));
#endif
}

/// Applies a frame's `DynamicLighting` to G-buffer pixels, in single precision.
class Relighter {
public:
    explicit Relighter(const WorldLight& light)
        : shadow_(light.shadow ? &*light.shadow : nullptr),
          eye_(light.view.eye),
          right_(light.view.right / light.view.focal_length),
          down_(light.view.down / light.view.focal_length),
          forward_(light.view.forward),
          perspective_(light.view.perspective),
          fire_count_(light.fires.size()) {
        for (size_t index = 0; index < fire_count_; ++index) {
            const Lamp& fire = light.fires[index];
            fires_[index] = {fire.position, fire.intensity, static_cast<float>(fire.radius * fire.radius)};
        }
        if (shadow_ == nullptr) return;
        low_ = shadow_->lattice.origin();
        high_ = shadow_->lattice.origin() + Vec3(shadow_->lattice.count - 1) * shadow_->lattice.cell;
        towards_sun_ = shadow_->towards_sun;
        per_sunward_ = 1.0 / shadow_->towards_sun;
    }

    /// `x` and `y` are in pixels from the centre of the frame. The world position is reconstructed from the depth.
    HWY_INLINE Floats3 light(const TileBackdrop& tile, size_t block, size_t part, Floats x, Floats y) const {
        const Floats depth = hn::Load(float_tag, tile.depths.block(block) + part);
        const Floats3 aside = all3(right_) * x + all3(down_) * y;
        const Floats3 position =
            all3(eye_) + (perspective_ ? (all3(forward_) + aside) * depth : all3(forward_) * depth + aside);
        Floats3 light = load3(tile.unshaded.block(block) + part);
        if (shadow_ != nullptr) shade(position, tile.sunlit.block(block) + part, light);
        if (fire_count_ == 0) return light;
        return light +
               load3(tile.albedo.block(block) + part) * firelight(position, load3(tile.normal.block(block) + part));
    }

private:
    struct Fire {
        glm::vec3 position, intensity;
        float radius_squared;
    };

    HWY_INLINE Floats3 firelight(const Floats3& position, const Floats3& normal) const {
        Floats3 sum = all3(Vec3(0.0));
        for (size_t index = 0; index < fire_count_; ++index) {
            const Fire& fire = fires_[index];
            const Floats3 offset = all3(fire.position) - position;
            const Floats falloff = all(1) / (dot(offset, offset) + all(fire.radius_squared));
            const Floats cosine = dot(offset, normal) * hn::Sqrt(falloff) + all(0.25F * fire.radius_squared) * falloff;
            sum = sum + all3(fire.intensity) * (hn::Max(cosine, all(0)) * falloff);
        }
        return sum;
    }

    /// Subtracts the sunlight that smoke blocks, by the optical depth where the ray to the sun enters the light grid.
    HWY_INLINE void shade(const Floats3& position, const float* sunlit, Floats3& light) const {
        const Floats3 a = (all3(low_) - position) * all3(per_sunward_);
        const Floats3 b = (all3(high_) - position) * all3(per_sunward_);
        const Floats entry = hn::Max(hn::Max(hn::Min(a.x, b.x), hn::Min(a.y, b.y)), hn::Max(hn::Min(a.z, b.z), all(0)));
        const Mask crosses = entry < hn::Min(hn::Max(a.x, b.x), hn::Min(hn::Max(a.y, b.y), hn::Max(a.z, b.z)));
        if (hn::AllFalse(float_tag, crosses)) return;

        const Cells cells = cells_at(shadow_->lattice, position + all3(towards_sun_) * entry);
        const glm::ivec3 strides = shadow_->lattice.strides();
        const auto edge = [&](int offset) HWY_ATTR {
            const float* pair = shadow_->sun_depth.data() + offset;
            return mix(hn::GatherIndex(float_tag, pair, cells.index), hn::GatherIndex(float_tag, pair + 1, cells.index),
                       cells.share.x);
        };
        const Floats depth = mix(mix(edge(0), edge(strides.z), cells.share.z),
                                 mix(edge(strides.y), edge(strides.y + strides.z), cells.share.z), cells.share.y);
        const Floats through = transmitted(depth, static_cast<float>(shadow_->multiple));
        light = light - load3(sunlit) * hn::IfThenElseZero(crosses, all(1) - through);
    }

    const SmokeShadow* shadow_;
    glm::vec3 eye_, right_, down_, forward_;
    bool perspective_;
    size_t fire_count_;
    std::array<Fire, most_fire_lights> fires_{};
    glm::vec3 low_{0}, high_{0}, towards_sun_{0}, per_sunward_{0};
};

/// `world_color(microtile, first_pixel, x, y)` gives the lit world for a vector of pixels.
template <class Behind>
HWY_INLINE void compose(const Composition& out, const TileJob& job, const Canvas& canvas, const Behind& behind) {
    constexpr int blocks_across = tile_width / block_side;
    const int width = std::min(tile_width, out.size.width - job.left);
    const int height = std::min(tile_height, out.size.height - job.top);
    for (int top = 0; top < height; top += block_side) {
        HWY_ALIGN uint16_t halves[blocks_across][4 * block_pixels];
        for (int column = 0; column < blocks_across; ++column) {
            const auto block = static_cast<size_t>(top / block_side * blocks_across + column);
            for (size_t part = 0; part < block_pixels; part += lanes) {
                const Ints pixel = hn::Iota(int_tag, static_cast<int32_t>(part));
                const auto from_middle = [](Ints within, int start, int extent) HWY_ATTR {
                    return hn::ConvertTo(float_tag, within + all_ints(start)) +
                           all(0.5F * static_cast<float>(1 - extent));
                };
                const Floats x = from_middle(pixel & all_ints(3), job.left + column * block_side, out.size.width);
                const Floats y = from_middle(hn::ShiftRight<2>(pixel), job.top + top, out.size.height);
                const float* laid = canvas.block(block) + part;
                const Floats showing = hn::Load(float_tag, laid + 3 * block_pixels);
                const Floats3 light = load3(laid) + behind(block, part, x, y) * showing;
                hn::StoreInterleaved4(to_half(light.x), to_half(light.y), to_half(light.z), to_half(showing), half_tag,
                                      halves[column] + 4 * part);
            }
        }
        for (int row = 0; row < std::min(block_side, height - top); ++row) {
            HalfPixel* pixels = out.frame + static_cast<size_t>(job.top + top + row) * out.size.width + job.left;
            const auto copy = [&](int x, int count) {
                std::memcpy(pixels + x, halves[x / block_side] + 4 * block_side * row, count * sizeof(HalfPixel));
            };
            int x = 0;
            for (; x + block_side <= width; x += block_side) copy(x, block_side);
            if (x < width) copy(x, width - x);
        }
    }
}

void compose_pixels(const Composition& out, const TileJob& job, const Canvas& canvas) {
    const TileBackdrop* tile = job.backdrop;
    if (tile == nullptr) {
        const Floats3 background = all3(out.background);
        compose(out, job, canvas, [&](size_t, size_t, Floats, Floats) HWY_ATTR { return background; });
    } else if (!tile->changes_under(out.light)) {
        compose(out, job, canvas, [&](size_t block, size_t part, Floats, Floats) HWY_ATTR {
            return load3(tile->unshaded.block(block) + part);
        });
    } else {
        const Relighter relighter(out.light);
        compose(out, job, canvas, [&](size_t block, size_t part, Floats x, Floats y) HWY_ATTR {
            return relighter.light(*tile, block, part, x, y);
        });
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(compose_pixels);

void compose_tile(const Composition& composition, const TileJob& job, const Canvas& canvas) {
    HWY_DYNAMIC_DISPATCH(compose_pixels)(composition, job, canvas);
}

}  // namespace plume
#endif
