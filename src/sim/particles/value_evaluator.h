#pragma once

#include <optional>
#include <string_view>

#include "core/math/spline.h"
#include "sim/forces/curl_noise.h"
#include "sim/particles/block.h"

namespace plume {

/// A spline in single precision, evaluated a column at a time.
class ColumnSpline {
public:
    explicit ColumnSpline(const Spline& spline);

    /// Evaluates one channel at each `x`. `slope`, if given, gets the derivative.
    void evaluate(int channel, const Column& x, size_t count, Column& value, Column* slope = nullptr) const;

    struct Piece {
        float start;
        std::array<glm::vec3, 4> coefficients;
    };
    std::span<const Piece> pieces() const { return pieces_; }

private:
    std::span<const Piece> pieces_covering(ValueRange range) const;

    std::vector<Piece> pieces_;
};

/// Evaluates a `Value` (a constant, a random range or a curve) for blocks of particles.
class ValueEvaluator {
public:
    /// `purpose` makes its random numbers independent of those of the emitter's other values.
    ValueEvaluator(const Value& value, std::string_view purpose);

    void evaluate(const ParticleBatch& batch, Column& numbers) const { evaluate(batch, {&numbers, 1}, nullptr); }
    void evaluate(const ParticleBatch& batch, Column3& vectors) const { evaluate(batch, vectors, nullptr); }
    /// For a value that is read at birth: a curve over time uses each particle's own `times`, unless that is null.
    void evaluate(const ParticleBatch& batch, std::span<Column> channels, const Column* times) const;

    bool is_constant() const { return min_ == max_ && !curve_; }
    bool reads_age() const { return curve_ && (over_ == CurveInput::life || over_ == CurveInput::age); }

    /// Where each particle reads the curve, which there must be.
    void read_curve_input(const ParticleBatch& batch, Column& xs) const;

    /// Enough to evaluate it elsewhere, as in a shader.
    struct Form {
        glm::vec3 min, max;
        CurveInput over;
        std::span<const ColumnSpline::Piece> pieces;  ///< Empty without a curve.
        std::span<const Vec3> picks;
        std::array<uint64_t, 3> keys;  ///< Of each channel's random number. A pick uses the first.
    };
    /// `key` is the emitter's.
    Form form(RandomKey key) const;

private:
    void read_position(const ParticleBatch& batch, Column& xs) const;
    void evaluate_picks(const ParticleBatch& batch, std::span<Column> channels) const;

    glm::vec3 min_;
    glm::vec3 max_;
    bool per_channel_;
    CurveInput over_ = CurveInput::life;
    std::optional<ColumnSpline> curve_;
    uint64_t purpose_;
    std::vector<Vec3> picks_;
    // As in `Curve`.
    Vec3 center_{0.0};
    std::shared_ptr<const MovingFrame> frame_;
    std::shared_ptr<const CurlNoise> noise_;
};

}  // namespace plume
