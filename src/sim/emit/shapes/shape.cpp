#include "sim/emit/shapes/shape.h"

namespace plume {
namespace {

template <class Kind>
ShapeSampler sampler_for(const Kind& kind) {
    if constexpr (std::is_same_v<Kind, ModelSurface>) {
        return {};
    } else if constexpr (requires { kind.make_sampler(); }) {
        return kind.make_sampler();
    } else {
        return [kind](const Rng& rng, Column3& offsets, Column3* normals) {
            kind.sample(rng, offsets);
            if (normals == nullptr) return;
            if constexpr (requires { kind.normal_at(Vec3()); }) {
                for (size_t row = 0; row < rng.count; ++row) normals->set(row, kind.normal_at(offsets.at(row)));
            } else {
                normals->fill({0, 1, 0});
            }
        };
    }
}

}  // namespace

std::optional<Picture> picture_of(const Shape& shape) {
    if (const auto* image = std::get_if<ImageShape>(&shape)) return image->picture();
    const auto* text = std::get_if<TextShape>(&shape);
    return text != nullptr ? std::optional(text->picture()) : std::nullopt;
}

bool has_colors(const Shape& shape) {
    const auto* image = std::get_if<ImageShape>(&shape);
    return image != nullptr && image->texels && image->texels->has_color();
}

ShapeSampler make_shape_sampler(const Shape& shape) {
    return std::visit([](const auto& kind) { return sampler_for(kind); }, shape);
}

}  // namespace plume
