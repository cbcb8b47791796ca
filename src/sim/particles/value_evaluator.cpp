#include "sim/particles/value_evaluator.h"

#include <algorithm>
#include "geometry/attachment.h"

#define HWY_TARGET_INCLUDE "sim/particles/value_evaluator.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Each lane picks its piece by comparison, which beats a gather for the few pieces that one block spans.
void evaluate_pieces(std::span<const ColumnSpline::Piece> pieces, int channel, const Column& xs, size_t count,
                     Column& values, Column* slopes) {
    for (size_t row = 0; row < count; row += lanes) {
        const Floats x = load(xs, row);
        Floats start = broadcast(pieces[0].start);
        Floats a = broadcast(pieces[0].coefficients[0][channel]);
        Floats b = broadcast(pieces[0].coefficients[1][channel]);
        Floats c = broadcast(pieces[0].coefficients[2][channel]);
        Floats d = broadcast(pieces[0].coefficients[3][channel]);
        for (const ColumnSpline::Piece& piece : pieces.subspan(1)) {
            const Mask reached = x >= broadcast(piece.start);
            start = hn::IfThenElse(reached, broadcast(piece.start), start);
            a = hn::IfThenElse(reached, broadcast(piece.coefficients[0][channel]), a);
            b = hn::IfThenElse(reached, broadcast(piece.coefficients[1][channel]), b);
            c = hn::IfThenElse(reached, broadcast(piece.coefficients[2][channel]), c);
            d = hn::IfThenElse(reached, broadcast(piece.coefficients[3][channel]), d);
        }
        const Floats t = x - start;
        store(a + t * (b + t * (c + t * d)), values, row);
        if (slopes != nullptr) store(b + t * (broadcast(2) * c + t * (broadcast(3) * d)), *slopes, row);
    }
}

/// Computes the x coordinate at which each particle reads a curve that is not over its position.
void compute_curve_input(CurveInput over, const ParticleBatch& batch, Column& xs) {
    const Block& block = batch.block;
    const auto ratio = [](Floats a, Floats b) HWY_ATTR { return a / b; };
    const auto difference = [](Floats a, Floats b) HWY_ATTR { return a - b; };
    const auto length = [](Floats x, Floats y, Floats z) HWY_ATTR { return hn::Sqrt(x * x + y * y + z * z); };
    switch (over) {
        case CurveInput::life:
            if (block.hold.empty()) return map_rows(xs, block.count, ratio, batch.age, block.life);
            return map_rows(
                xs, block.count,
                [](Floats age, Floats life, Floats held)
                    HWY_ATTR { return (age - held) / hn::Max(life - held, broadcast(1e-9F)); },
                batch.age, block.life, block.hold[Hold::age]);
        case CurveInput::age:
            xs = batch.age;
            if (!block.hold.empty()) map_rows(xs, block.count, difference, batch.age, block.hold[Hold::age]);
            return;

        case CurveInput::rise:
            return map_rows(xs, block.count, difference, block.position[1], block.birth_height);
        case CurveInput::speed:
            return map_rows(xs, block.count, length, block.velocity[0], block.velocity[1], block.velocity[2]);
        default:
            return xs.fill(static_cast<float>(batch.time));
    }
}

void scale_by_range(Column& values, float low, float high, const Column& fractions, size_t count) {
    const auto scale = [=](Floats value, Floats fraction)
                           HWY_ATTR { return value * mix(broadcast(low), broadcast(high), fraction); };
    map_rows(values, count, scale, values, fractions);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(evaluate_pieces);
HWY_EXPORT(compute_curve_input);
HWY_EXPORT(scale_by_range);

ColumnSpline::ColumnSpline(const Spline& spline) {
    // Keys that nearly coincide have slopes beyond a float's range.
    const auto narrow = [](const Vec3& coefficient) { return glm::vec3(glm::clamp(coefficient, -1e36, 1e36)); };
    for (const auto& [start, c] : spline.segments()) {
        pieces_.push_back({static_cast<float>(start), {narrow(c[0]), narrow(c[1]), narrow(c[2]), narrow(c[3])}});
    }
}

std::span<const ColumnSpline::Piece> ColumnSpline::pieces_covering(ValueRange range) const {
    const auto first_after = [this](float x) {
        return std::partition_point(pieces_.begin() + 1, pieces_.end(),
                                    [x](const Piece& piece) { return piece.start <= x; });
    };
    return {first_after(range.low) - 1, first_after(range.high)};
}

void ColumnSpline::evaluate(int channel, const Column& x, size_t count, Column& value, Column* slope) const {
    const size_t rows = x.is_uniform() ? 1 : count;
    const std::span<const Piece> pieces = pieces_covering(value_range(x, count));
    HWY_DYNAMIC_DISPATCH(evaluate_pieces)(pieces, channel, x, rows, value, slope);
    value.set_uniform(x.is_uniform());
    if (slope != nullptr) slope->set_uniform(x.is_uniform());
}

ValueEvaluator::ValueEvaluator(const Value& value, std::string_view purpose)
    : min_(value.min),
      max_(value.max),
      per_channel_(value.per_channel),
      purpose_((RandomKey(0) / purpose).bits()),
      picks_(value.picks) {
    if (value.curve) {
        over_ = value.curve->over;
        curve_.emplace(Spline(value.curve->keys, value.curve->interpolate));
        center_ = value.curve->center;
        frame_ = value.curve->frame;
        // One pattern for all values, so that a colour and a size can change together.
        if (over_ == CurveInput::noise)
            noise_ = std::make_shared<const CurlNoise>(patch_noise(value.curve->size, RandomKey(0)));
    }
}

void ValueEvaluator::read_position(const ParticleBatch& batch, Column& xs) const {
    const size_t count = batch.count();
    const Pose pose = frame_ ? frame_->at(batch.time) : Pose{};
    if (over_ == CurveInput::height) {  // which stays vertical in a tilted frame
        xs = batch.block.position[1];
        for (size_t row = 0; frame_ && row < count; ++row) xs.rows[row] -= static_cast<float>(pose.translation.y);
        return;
    }
    Column3 local;
    local.fill(pose.to_local(Vec3(0.0)) - center_);
    add_transformed(local, glm::transpose(pose.rotation), batch.block.position, count);
    if (noise_) return sample_patches(*noise_, local, count, xs);
    xs = local[over_ == CurveInput::x ? 0 : 2];
    if (over_ != CurveInput::distance) return;
    xs.set_uniform(false);
    for (size_t row = 0; row < count; ++row) xs.rows[row] = static_cast<float>(glm::length(local.at(row)));
}

void ValueEvaluator::read_curve_input(const ParticleBatch& batch, Column& xs) const {
    if (is_positional(over_)) return read_position(batch, xs);
    HWY_DYNAMIC_DISPATCH(compute_curve_input)(over_, batch, xs);
}

ValueEvaluator::Form ValueEvaluator::form(RandomKey key) const {
    Form result{min_, max_, over_, curve_ ? curve_->pieces() : std::span<const ColumnSpline::Piece>(), picks_};
    for (int channel = 0; channel < 3; ++channel)
        result.keys[channel] = (picks_.empty() ? key / purpose_ / (per_channel_ ? channel : 0) : key / purpose_).bits();
    return result;
}

void ValueEvaluator::evaluate_picks(const ParticleBatch& batch, std::span<Column> channels) const {
    Column numbers;
    (batch.rng() / purpose_).uniform(numbers);
    for (int channel = 0; channel < std::ssize(channels); ++channel) {
        channels[channel].set_uniform(false);
        for (size_t row = 0; row < batch.count(); ++row) {
            const auto index = static_cast<size_t>(double{numbers[row]} * static_cast<double>(picks_.size()));
            channels[channel].rows[row] = static_cast<float>(picks_[index][channel]);
        }
    }
}

void ValueEvaluator::evaluate(const ParticleBatch& batch, std::span<Column> channels, const Column* times) const {
    const int channel_count = static_cast<int>(channels.size());
    if (is_constant()) {
        for (int channel = 0; channel < channel_count; ++channel) channels[channel].fill(min_[channel]);
        return;
    }
    if (!picks_.empty()) return evaluate_picks(batch, channels);

    Column scratch;
    if (curve_) {
        const bool uses_birth_times = over_ == CurveInput::time && times != nullptr;
        if (!uses_birth_times) read_curve_input(batch, scratch);
        for (int channel = 0; channel < channel_count; ++channel) {
            curve_->evaluate(channel, uses_birth_times ? *times : scratch, batch.count(), channels[channel]);
        }
        if (min_ == glm::vec3(1) && max_ == min_) return;
    }
    scratch.fill(0);
    for (int channel = 0; channel < channel_count; ++channel) {
        if (!curve_) channels[channel].fill(1);
        if (min_ != max_ && (channel == 0 || per_channel_)) (batch.rng() / purpose_ / channel).uniform(scratch);
        HWY_DYNAMIC_DISPATCH(scale_by_range)(channels[channel], min_[channel], max_[channel], scratch, batch.count());
    }
}

}  // namespace plume
#endif
