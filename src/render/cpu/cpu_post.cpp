#include "render/cpu/cpu_post.h"

#include "core/image/downsample.h"
#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "render/cpu/cpu_post.cpp"
#include "render/cpu/uniforms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

struct alignas(64) PostShader {
#include "shaders/post.inc"
};

HWY_INLINE Uints pack_levels(Float low, Float high, int bits) {
    return hn::BitCast(uint_tag, Int(low).lanes | hn::ShiftLeftSame(Int(high).lanes, bits));
}

/// Writes a whole vector of pixels in the shader's format.
HWY_INLINE void store_output(const PostShader& shader, const vec4& color, std::byte* pixels) {
    auto* const words = reinterpret_cast<uint32_t*>(pixels);
    if (shader.is_linear) {
        store_pixels(to_channels(color), reinterpret_cast<glm::vec4*>(pixels));
    } else if (shader.is_16_bit) {
        hn::StoreInterleaved2(pack_levels(color.x, color.y, 16), pack_levels(color.z, color.w, 16), uint_tag, words);
    } else {
        hn::StoreU(pack_levels(color.x + color.y * 256, color.z + color.w * 256, 16), uint_tag, words);
    }
}

void finish_pixels(const gl::Uniforms& uniforms, Size size, std::span<const HalfPixel> radiance,
                   std::span<const HalfPixel> world, const CpuBloom* bloom, std::span<std::byte> output) {
    PostShader shader{};
    set_uniforms(shader, uniforms);
    const size_t pixel_bytes = output.size() / size.area();
    parallel_for(size.height, [&](size_t y) HWY_ATTR {
        const CpuBloom::Row glow_row = bloom != nullptr ? bloom->row(static_cast<int>(y)) : CpuBloom::Row{};
        for (int x = 0; x < size.width; x += lanes) {
            const size_t index = y * size.width + x;
            const size_t count = size.width - x;
            vec4 texel = to_vec4(load_pixels(&radiance[index], count));
            if (!world.empty()) texel.w *= Float(load_pixels(&world[index], count).w);
            const auto glow_in = [&](size_t channel) HWY_ATTR {
                const size_t offset = channel * glow_row.stride + x;
                return mix(hn::LoadU(float_tag, glow_row.upper + offset), hn::LoadU(float_tag, glow_row.lower + offset),
                           glow_row.fraction);
            };
            const vec3 glow = bloom != nullptr ? vec3(glow_in(0), glow_in(1), glow_in(2)) : vec3(0);

            alignas(64) std::byte last[lanes * sizeof(glm::vec4)];
            store_output(shader, shader.finish_pixel(pixel_centers(x, static_cast<int>(y)), texel, glow),
                         count >= lanes ? &output[index * pixel_bytes] : last);
            if (count < lanes) std::memcpy(&output[index * pixel_bytes], last, count * pixel_bytes);
        }
    });
}

void convert_to_halves(std::span<const glm::vec4> pixels, std::span<HalfPixel> halves) {
    for (size_t index = 0; index < pixels.size(); index += lanes) {
        const vec4 pixel = to_vec4(load_pixels(&pixels[index], pixels.size() - index));
        store_pixels(
            to_channels(componentwise([](Float value) HWY_ATTR { return choose(value > 0, value, 0); }, pixel)),
            &halves[index], pixels.size() - index);
    }
}

}  // namespace plume::HWY_NAMESPACE::glsl

namespace plume::HWY_NAMESPACE {
using glsl::convert_to_halves;
using glsl::finish_pixels;
}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(finish_pixels);
HWY_EXPORT(convert_to_halves);

std::vector<HalfPixel> to_half_pixels(std::span<const glm::vec4> pixels) {
    std::vector<HalfPixel> halves(pixels.size());
    HWY_DYNAMIC_DISPATCH(convert_to_halves)(pixels, halves);
    return halves;
}

CpuPost::CpuPost(const RenderScene& scene, PixelFormats formats)
    : size_(scene.size), formats_(formats), parameters_(scene) {}

/// The plate's own pixels are the texture, with only as many mip levels as the frame's size needs.
gl::Uniforms CpuPost::plate_uniforms(double time) {
    std::shared_ptr<const LinearImage> level = parameters_.plate_at(time);
    if (!level) return {};
    if (plate_.levels.empty() || plate_.levels.front().texels.get() != level->pixels.data()) {
        plate_.levels = {{level->size, {level, level->pixels.data()}}};
        while (level->size.height > size_.height) {
            level = std::make_shared<const LinearImage>(downsample_2x(*level));
            plate_.levels.push_back({level->size, {level, level->pixels.data()}});
        }
    }
    return parameters_.plate_placement(plate_.levels.front().size) + gl::Uniforms{{"plate", &plate_}};
}

void CpuPost::finish(std::span<const HalfPixel> radiance, std::span<const HalfPixel> world, int64_t number, double time,
                     Frame& frame) {
    std::optional<CpuBloom> bloom;
    if (parameters_.has_bloom()) bloom.emplace(radiance, size_);
    const gl::Uniforms plate = plate_uniforms(time);
    const auto write = [&](gl::Format format, Size& size, auto& items, size_t items_per_pixel) {
        size = size_;
        items.resize(items_per_pixel * size.area());
        HWY_DYNAMIC_DISPATCH(finish_pixels)
        (parameters_.features(format) + parameters_.uniforms(format, number, time) + plate, size_, radiance,
         parameters_.needs_world() ? world : std::span<const HalfPixel>(), bloom ? &*bloom : nullptr,
         std::as_writable_bytes(std::span(items)));
    };
    if (formats_.srgb8) write(gl::Format::rgba8, frame.srgb8.size, frame.srgb8.rgba, 4);
    if (formats_.srgb16) write(gl::Format::rgba16, frame.srgb16.size, frame.srgb16.rgba, 4);
    if (formats_.linear) write(gl::Format::rgba32f, frame.linear.size, frame.linear.pixels, 1);
}

}  // namespace plume
#endif
