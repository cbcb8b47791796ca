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

ShapeSampler make_shape_sampler(const Shape& shape) {
    return std::visit([](const auto& kind) { return sampler_for(kind); }, shape);
}

}  // namespace plume
