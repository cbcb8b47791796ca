#pragma once

#include "core/fields/fields.h"

namespace plume {

enum class Codec { h264, hevc, av1 };
inline constexpr std::array<std::string_view, 3> codec_names{"h264", "hevc", "av1"};

/// The encoding options that a user sets. They are fields of the scene's `output`.
struct EncodingSettings {
    double quality = 80;
    Codec codec = Codec::h264;
    int64_t bits = 8;
    bool repeat = false;

    Fields fields() {
        return {
            {"quality", slot(quality, {0, 100, ""}), "Quality of MP4, WebM, MOV and WebP. Higher gives a larger file."},
            {"codec", slot(codec, codec_names), "Video codec of an MP4."},
            {"bits", slot(bits, {8, 16, ""}), "Bits per channel of a PNG or an MKV: 8 or 16."},
            {"repeat", slot(repeat), "A GIF, APNG or WebP replays when it ends, even without `loop`."}};
    }
    void check(Diagnostics& diagnostics) const {
        if (bits != 8 && bits != 16) diagnostics.error("bits", "is " + std::to_string(bits) + "; it must be 8 or 16");
    }
};

}  // namespace plume
