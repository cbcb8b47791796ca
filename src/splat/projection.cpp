#include "splat/projection.h"

#include <algorithm>
#include <bit>
#include <cstring>

#define HWY_TARGET_INCLUDE "splat/projection.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

struct Floats2 {
    Floats x, y;
};

HWY_INLINE Floats dot(const Floats2& a, const Floats2& b) {
    return a.x * b.x + a.y * b.y;
}

HWY_INLINE Floats length(const Floats2& vector) {
    return hn::Sqrt(dot(vector, vector));
}

/// A view in single precision.
struct Eye {
    glm::vec3 position, right, down, forward;
    float focal_length, near_depth;
    bool perspective;

    explicit Eye(const View& view)
        : position(view.eye),
          right(view.right),
          down(view.down),
          forward(view.forward),
          focal_length(static_cast<float>(view.focal_length)),
          near_depth(static_cast<float>(view.near_depth())),
          perspective(view.perspective) {}

    HWY_INLINE Floats3 turn(const Floats3& vector) const {
        return {dot(vector, all3(right)), dot(vector, all3(down)), dot(vector, all3(forward))};
    }
    HWY_INLINE Floats3 see(const Floats3& point) const { return turn(point - all3(position)); }
    HWY_INLINE Floats pixels_per_metre(Floats depth) const {
        return perspective ? all(focal_length) / hn::Max(depth, all(near_depth)) : all(focal_length);
    }
};

/// A parallelogram round the origin, by the half-axes along which u and v run, and the share of light left in each
/// of its pixels after it has been enlarged.
struct Outline {
    Floats2 across, along;
    Floats light;
};

struct FootprintRules {
    /// In pixels. Sampled any smaller, the footprint's sum would change as it moves over the pixel grid.
    float least_radius;
    /// The variance of a streak of unit length over that of the footprint at unit radius.
    float streak_weight;
    bool round;
};

constexpr FootprintRules rules_of(Footprint footprint) {
    switch (footprint) {
        case Footprint::soft:
            return {1.55F, 2.F / 3, true};
        case Footprint::disc:
            return {1, 1.F / 3, true};
        case Footprint::square:
            return {0.5F, 1.F / 4, false};
        default:
            return {1, 1.F / 2, false};
    }
}

/// `velocity` is in the eye's axes, with the part along the line of sight taken out of x and y.
HWY_INLINE Outline outline_of(const Sprites& sprites, size_t row, Floats radius, const Floats3& velocity) {
    Floats width = radius * all(sprites.texture.proportions.x);
    Floats height = radius * all(sprites.texture.proportions.y);
    Floats2 down{all(0), all(1)};
    if (sprites.stretch != nullptr) {
        const Floats speed = length({velocity.x, velocity.y});
        const Mask moves = speed > all(1e-12F);
        const Floats scale = all(-1) / speed;
        down = {hn::IfThenElseZero(moves, velocity.x * scale), hn::IfThenElse(moves, velocity.y * scale, all(1))};
        const Floats foreshortening = hn::IfThenElseZero(moves, speed / length({speed, velocity.z}));
        height = height * mix(all(1), load(*sprites.stretch, row), foreshortening);
    }
    const bool turned = !sprites.angle.uniform() || sprites.angle[0] != 0;
    const bool askew = turned || sprites.stretch != nullptr;
    if (turned) {
        const Floats turns = load(sprites.angle, row) * all(1.F / 360);
        const Floats cosine = cos_turns(turns);
        const Floats sine = sin_turns(turns);
        down = {down.x * cosine + down.y * sine, down.y * cosine - down.x * sine};
    }
    const Floats true_area = width * height;
    // A square of one pixel keeps its sum only while it lies along the grid.
    const float least_radius = std::max(rules_of(sprites.texture.footprint).least_radius, askew ? 1.F : 0.F);
    width = hn::Max(width, all(least_radius));
    height = hn::Max(height, all(least_radius));
    return {
        {down.y * width, hn::Neg(down.x) * width}, {down.x * height, down.y * height}, true_area / (width * height)};
}

/// Stretches the outline along `streak`, in pixels, to the variance that true motion blur would give it.
HWY_INLINE void blur(Outline& outline, const Floats2& streak, float streak_weight) {
    const Floats distance = hn::Max(length(streak), all(1e-6F));
    const Floats2 direction{streak.x / distance, streak.y / distance};
    const Floats2 reach{dot(outline.across, direction), dot(outline.along, direction)};
    const Floats gain =
        hn::Sqrt(all(1) + all(streak_weight) * distance * distance / hn::Max(dot(reach, reach), all(0.01F)));
    const Floats2 growth{direction.x * (gain - all(1)), direction.y * (gain - all(1))};
    outline.across = {outline.across.x + reach.x * growth.x, outline.across.y + reach.x * growth.y};
    outline.along = {outline.along.x + reach.y * growth.x, outline.along.y + reach.y * growth.y};
    outline.light = outline.light / gain;
}

/// From pixels back to (u, v).
struct Mapping {
    Floats2 u, v, sharpness;
    Floats2 reach;  ///< Half of the bounding box, with the soft edge.
};

HWY_INLINE Mapping mapping_of(Outline& outline, Footprint footprint) {
    const auto& [a, b, light] = outline;
    const Floats area = a.x * b.y - a.y * b.x;
    const Floats inverse = all(1) / area;
    if (!rules_of(footprint).round) {
        const Floats2 sharpness{area / length(b), area / length(a)};
        const Floats2 rim{all(1) + all(0.5F) / sharpness.x, all(1) + all(0.5F) / sharpness.y};
        return {{b.y * inverse, hn::Neg(b.x) * inverse},
                {hn::Neg(a.y) * inverse, a.x * inverse},
                sharpness,
                {dot({hn::Abs(a.x), hn::Abs(b.x)}, rim), dot({hn::Abs(a.y), hn::Abs(b.y)}, rim)}};
    }
    // The same ellipse from a triangular matrix (Cholesky), so that v is constant along a row of pixels.
    const Floats2 reach{length({a.x, b.x}), length({a.y, b.y})};
    const Floats v_per_row = all(1) / reach.y;
    const Floats shear = hn::Neg(a.x * a.y + b.x * b.y) * v_per_row;
    Mapping mapping{{reach.y * inverse, shear * inverse}, {all(0), v_per_row}, {all(1e9F), all(1e9F)}, reach};
    if (footprint == Footprint::disc) {
        const Floats sharpness = hn::Max(area / hn::Sqrt(hn::Max(dot(a, a), dot(b, b))), all(1));
        const Floats rim = all(1) + all(0.5F) / sharpness;
        mapping.sharpness = {sharpness, sharpness};
        mapping.reach = {reach.x * rim, reach.y * rim};
        // A soft edge adds more area outside the circle than it takes away inside.
        outline.light = light / (all(1) + all(1.F / 12) / (sharpness * sharpness));
    }
    return mapping;
}

/// Turns sixteen vectors, one for each field of a splat, into the splats of `count` lanes.
HWY_INLINE void store_splats(const Floats (&fields)[16], size_t count, Splat* splats) {
    HWY_ALIGN float quarters[4][4 * lanes];
    for (size_t quarter = 0; quarter < 4; ++quarter) {
        const Floats* four = fields + 4 * quarter;
        hn::StoreInterleaved4(four[0], four[1], four[2], four[3], float_tag, quarters[quarter]);
    }
    for (size_t lane = 0; lane < count; ++lane) {
        auto* bytes = reinterpret_cast<std::byte*>(splats + lane);
        std::memcpy(bytes, quarters[0] + 4 * lane, 16);
        std::memcpy(bytes + 16, quarters[1] + 4 * lane, 16);
        std::memcpy(bytes + 32, quarters[2] + 4 * lane, 16);
        std::memcpy(bytes + 48, quarters[3] + 4 * lane, 16);
    }
}

HWY_INLINE void store_boxes(const Floats2& center, const Floats2& reach, Size frame, Mask seen, size_t count,
                            PixelBox* boxes) {
    // The pixels whose centres lie within reach.
    const auto edge = [](Floats at, int limit) HWY_ATTR { return clamp(at + all(0.5F), 0, static_cast<float>(limit)); };
    const Floats left = hn::Floor(edge(center.x - reach.x, frame.width));
    const Floats top = hn::Floor(edge(center.y - reach.y, frame.height));
    const Floats right = hn::Floor(edge(center.x + reach.x, frame.width));
    const Floats bottom = hn::Floor(edge(center.y + reach.y, frame.height));
    seen = hn::And(seen, hn::And(left < right, top < bottom));
    const auto corner = [seen](Floats x, Floats y) HWY_ATTR {
        return hn::ConvertTo(int_tag, hn::IfThenElseZero(seen, x)) |
               hn::ShiftLeft<16>(hn::ConvertTo(int_tag, hn::IfThenElseZero(seen, y)));
    };
    HWY_ALIGN int32_t corners[2 * lanes];
    hn::StoreInterleaved2(corner(left, top), corner(right, bottom), int_tag, corners);
    std::memcpy(boxes, corners, count * sizeof(PixelBox));
}

void project_rows(const Lens& lens, const Sprites& sprites, Splat* splats, PixelBox* boxes, uint32_t* keys) {
    const Eye eye(lens.view);
    const Eye later_eye(lens.later_view.value_or(lens.view));
    const Size frame = lens.view.size;
    const Block& block = sprites.batch.block;
    const Footprint footprint = sprites.texture.footprint;
    const auto shutter = static_cast<float>(lens.shutter_seconds);
    const Floats fade_rate = all(static_cast<float>(1 / std::max(sprites.style.depth_fade, 1e-9)));
    const Floats kind = hn::BitCast(float_tag, all_words(static_cast<uint32_t>(footprint)));

    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 at = eye.see(load(block.position, row));
        const Floats scale = eye.pixels_per_metre(at.z);
        const auto place = [scale](Floats offset, int extent) HWY_ATTR {
            return hn::Round((offset * scale + all(0.5F * static_cast<float>(extent))) * all(256)) * all(1.F / 256);
        };
        const Floats2 center{place(at.x, frame.width), place(at.y, frame.height)};

        Floats3 velocity{all(0), all(0), all(0)};
        if (shutter > 0 || sprites.stretch != nullptr) {
            velocity = eye.turn(load(block.velocity, row));
            const Floats recession = eye.perspective ? velocity.z * scale * all(1 / eye.focal_length) : all(0);
            velocity = {velocity.x - at.x * recession, velocity.y - at.y * recession, velocity.z};
        }
        const Floats radius = hn::Min(load(sprites.traits.size, row) * scale * all(0.5F), all(1e7F));
        Outline outline = outline_of(sprites, row, radius, velocity);
        if (shutter > 0) {
            Floats2 streak{velocity.x * scale * all(shutter), velocity.y * scale * all(shutter)};
            if (lens.later_view) {
                const Floats3 later = later_eye.see(load(block.position, row));
                const Floats later_scale = later_eye.pixels_per_metre(later.z);
                streak.x = streak.x + (later.x * later_scale - at.x * scale);
                streak.y = streak.y + (later.y * later_scale - at.y * scale);
            }
            blur(outline, {clamp(streak.x, -1e4F, 1e4F), clamp(streak.y, -1e4F, 1e4F)},
                 rules_of(footprint).streak_weight);
        }
        const Mapping mapping = mapping_of(outline, footprint);

        Floats cover = load(sprites.traits.alpha, row) * outline.light;
        if (lens.near_fade > 0) cover = cover * clamp(at.z * all(static_cast<float>(1 / lens.near_fade)), 0, 1);
        const Floats alpha = sprites.style.blend == Blend::alpha ? cover : all(0);
        Floats3 light = load(sprites.traits.color, row) * cover;
        if (lens.haze_distance < infinity) {
            const Floats distance = eye.perspective ? hn::Sqrt(dot(at, at)) : at.z;
            const Floats clear = exp(hn::Max(distance * all(static_cast<float>(-1 / lens.haze_distance)), all(-20)));
            light = light * clear + all3(lens.haze_color) * (alpha * (all(1) - clear));
        }

        light = light * all(static_cast<float>(lens.gain));

        const size_t count = std::min(lanes, block.count - row);
        const Mask shows = hn::Max(hn::Max(light.x, light.y), hn::Max(light.z, alpha)) > all(1e-12F);
        store_splats({center.x, center.y, at.z, fade_rate, mapping.u.x, mapping.u.y, mapping.v.x, mapping.v.y, light.x,
                      light.y, light.z, alpha, mapping.sharpness.x, mapping.sharpness.y, kind, all(0)},
                     count, splats + row);
        store_boxes(center, mapping.reach, frame, hn::And(shows, at.z > all(eye.near_depth)), count, boxes + row);
        // The bits of positive floats are in the same order as their values.
        HWY_ALIGN float depths[lanes];
        hn::Store(at.z, float_tag, depths);
        std::memcpy(keys + row, depths, count * sizeof(float));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(project_rows);

/// Where in its mip chain a splat has about one texel to a pixel. The fraction is 0 over most of each octave, where
/// one image is then enough.
float mip_level(const Texture& texture, const Splat& splat) {
    const float texels_per_pixel = 0.5F * std::max(static_cast<float>(texture.size.width) / splat.edge_sharpness.x,
                                                   static_cast<float>(texture.size.height) / splat.edge_sharpness.y);
    const float log2 = std::max(0.F, static_cast<float>(std::bit_cast<int32_t>(texels_per_pixel)) * 0x1p-23F - 127);
    const float level = std::floor(log2) + std::clamp((log2 - std::floor(log2) - 0.2F) * 4, 0.F, 1.F);
    return std::min(level, static_cast<float>(texture.levels - 1));
}

void choose_images(const Sprites& sprites, Splat* splats, const PixelBox* boxes) {
    const Texture& texture = sprites.texture;
    const Batch& batch = sprites.batch;
    const auto* file = std::get_if<TextureFile>(&sprites.style.texture);
    const size_t cells = texture.cells();
    const double cycles = file != nullptr && cells > 1 ? file->cycles : 0;
    Column shares;
    (batch.dice() / "cell").roll(shares);
    for (size_t row = 0; row < batch.count(); ++row) {
        if (boxes[row].empty()) continue;
        const float level = mip_level(texture, splats[row]);
        size_t first = 0;
        size_t second = 0;
        double share = 0;
        if (cycles > 0) {
            // A sheet that plays once ends on its last cell; one that repeats blends back into its first.
            const double frame = batch.age[row] / batch.block.life[row] * cycles * static_cast<double>(cells);
            const auto cell = static_cast<size_t>(frame);
            const auto nearest_level = static_cast<size_t>(std::lround(level));
            first = cell % cells * texture.levels + nearest_level;
            second = (cycles > 1 ? (cell + 1) % cells : std::min(cell + 1, cells - 1)) * texture.levels + nearest_level;
            share = glm::fract(frame);
        } else {
            const auto cell = static_cast<size_t>(double{shares[row]} * static_cast<double>(cells));
            first = cell * texture.levels + static_cast<size_t>(level);
            share = glm::fract(level);
            second = share > 0 ? first + 1 : first;
        }
        splats[row].first_image |= texture.images[first] << 8;
        splats[row].second_image = texture.images[second] << 8 | static_cast<uint32_t>(std::lround(share * 255));
    }
}

}  // namespace

void project(const Lens& lens, const Sprites& sprites, Splat* splats, PixelBox* boxes, uint32_t* keys) {
    HWY_DYNAMIC_DISPATCH(project_rows)(lens, sprites, splats, boxes, keys);
    if (!sprites.texture.images.empty()) choose_images(sprites, splats, boxes);
}

}  // namespace plume
#endif
