#include "preview/objects/retime_edits.h"

#include "preview/objects/keyframes.h"
#include "preview/rounding.h"

namespace plume::preview {

namespace {

template <class Keys>
auto key_after(Keys& keys, double clip_time) {
    return std::ranges::upper_bound(keys, clip_time + key_tolerance, {}, &CurveKey::x);
}

}  // namespace

NumberValue plain_retime(double duration) {
    NumberValue retime = 1;
    retime.curve = {CurveInput::time, {{0, Vec3(0.0)}, {duration, Vec3(duration)}}};
    return retime;
}

double segment_speed(const Curve& retime, double clip_time) {
    const auto next = key_after(retime.keys, clip_time);
    return next == retime.keys.begin() || next == retime.keys.end()
               ? 0
               : (next->value.x - next[-1].value.x) / (next->x - next[-1].x);
}

void set_speed_from(NumberValue& retime, double clip_time, double duration, double speed) {
    set_key(retime, clip_time);
    if (!retime.curve) return;
    std::vector<CurveKey>& keys = retime.curve->keys;
    if (key_after(keys, clip_time) == keys.end())
        set_key(retime, duration > clip_time + 2 * key_tolerance ? duration : clip_time + 1);

    const auto next = key_after(keys, clip_time);
    const double shift = next[-1].value.x + speed * (next->x - next[-1].x) - next->value.x;
    for (CurveKey& key : std::span(next, keys.end())) key.value = Vec3(round_to_precision(key.value.x + shift, 1e-4));
}

}  // namespace plume::preview
