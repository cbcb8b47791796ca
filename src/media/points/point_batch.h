#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace plume {

/// A view of some particles of one emitter, as a structure of arrays. Each column has `ids.size()` values.
struct PointBatch {
    using Column = const float*;

    std::string_view emitter;
    std::span<const uint32_t> ids;
    std::array<Column, 3> position{};
    std::array<Column, 3> velocity{};
    Column age = nullptr;
    Column life = nullptr;
    Column size = nullptr;
    std::array<Column, 3> color{};  ///< Linear.
    Column alpha = nullptr;
    Column temperature = nullptr;  ///< In kelvin, or 0.
    uint32_t emitter_index = 0;    ///< In the scene's list of emitters.
};

/// CSV, with each float in the shortest form that round-trips.
std::string csv_header(size_t count);
void append_csv(const PointBatch& batch, std::string& bytes);

/// Binary little-endian PLY: position, velocity and size as floats, sRGB colour and alpha as bytes, age and life as
/// floats, the id and the emitter's index as unsigned integers, and the temperature as a float.
std::string ply_header(size_t count);
void append_ply(const PointBatch& batch, std::string& bytes);

}  // namespace plume
