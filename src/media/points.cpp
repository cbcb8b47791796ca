#include "media/points.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "core/color.h"

namespace plume {
namespace {

/// Quotes as in RFC 4180, and puts an apostrophe before text that a spreadsheet would run as a formula.
std::string csv_text(std::string_view name) {
    std::string text = (name.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(name);
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

template <class Number>
void append_cell(Number number, std::string& bytes) {
    std::array<char, 24> cell{','};
    bytes.append(cell.data(), std::to_chars(cell.data() + 1, cell.data() + cell.size(), number).ptr);
}

template <class Number>
void append_raw(Number number, std::string& bytes) {
    static_assert(std::endian::native == std::endian::little);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_level(double share, std::string& bytes) {
    bytes += static_cast<char>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

}  // namespace

std::string csv_header(size_t /*count*/) {
    return "emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,alpha\n";
}

void append_csv(const Points& points, std::string& bytes) {
    const std::string emitter = csv_text(points.emitter);
    for (size_t row = 0; row < points.ids.size(); ++row) {
        bytes += emitter;
        append_cell(points.ids[row], bytes);
        for (const Points::Column column : points.position) append_cell(column[row], bytes);
        for (const Points::Column column : points.velocity) append_cell(column[row], bytes);
        for (const Points::Column column : {points.age, points.life, points.size}) append_cell(column[row], bytes);
        for (const Points::Column column : points.color) append_cell(column[row], bytes);
        append_cell(points.alpha[row], bytes);
        bytes += '\n';
    }
}

std::string ply_header(size_t count) {
    std::string header = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", count);
    for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "size"})
        header += fmt::format("property float {}\n", name);
    for (const char* name : {"red", "green", "blue", "alpha"}) header += fmt::format("property uchar {}\n", name);
    return header + "property float age\nproperty float life\nproperty uint id\nproperty uint emitter\nend_header\n";
}

void append_ply(const Points& points, std::string& bytes) {
    for (size_t row = 0; row < points.ids.size(); ++row) {
        for (const Points::Column column : points.position) append_raw(column[row], bytes);
        for (const Points::Column column : points.velocity) append_raw(column[row], bytes);
        append_raw(points.size[row], bytes);
        for (const Points::Column column : points.color) append_level(linear_to_srgb(column[row]), bytes);
        append_level(points.alpha[row], bytes);
        for (const Points::Column column : {points.age, points.life}) append_raw(column[row], bytes);
        for (const uint32_t number : {points.ids[row], points.emitter_index}) append_raw(number, bytes);
    }
}

}  // namespace plume
