#pragma once

#include <glm/mat3x3.hpp>

#include "sim/particles/value_evaluator.h"
#include "splat/light/blackbody.h"
#include "stage/look.h"

namespace plume {

/// Evaluates an emitter's size, colour and alpha for a block of its particles.
class Appearance {
public:
    /// With `detail` times the particles, each is made smaller and fainter so that area × alpha × count is conserved.
    Appearance(const Look& look, double detail);

    struct Attributes {
        Column size;
        /// Linear, not premultiplied. The albedo of a lit particle; the radiance of an unlit one, emission included.
        Column3 color;
        Column alpha;
    };
    void evaluate(const ParticleBatch& batch, Attributes& attributes) const;

    /// Evaluates only the size and the alpha.
    void evaluate_coverage(const ParticleBatch& batch, Attributes& attributes) const;

    /// In kelvin. Zero if the look has no `temperature`.
    void evaluate_temperature(const ParticleBatch& batch, Column& kelvin) const;

    const ValueEvaluator& size() const { return size_; }
    bool is_emissive() const { return temperature_.has_value(); }
    /// The black-body radiance of the `temperature`, in its `flame_color` but without `color`. Zero if the look has no
    /// temperature.
    void evaluate_emission(const ParticleBatch& batch, Column3& radiance) const;

private:
    friend class StateWriter;  // which hands the same look to a shader

    ValueEvaluator size_;
    ValueEvaluator color_;
    ValueEvaluator alpha_;
    std::optional<ValueEvaluator> temperature_;
    std::optional<Blackbody> blackbody_;
    std::optional<glm::mat3> palette_;  ///< For a `flame_color`.
    bool lit_ = false;
    float detail_scale_;
};

/// The most that `widen_sparse` multiplies an area by, which limits the fill cost of an isolated particle.
inline constexpr float max_sparse_area_scale = 16;

/// Widens and fades the particles whose alpha × `overlap` exceeds the smoke `density` around them, which would
/// otherwise show as separate sprites. Area × alpha is conserved.
void widen_sparse(double overlap, const Column& density, size_t count, Appearance::Attributes& attributes);

}  // namespace plume
