#include "media/points/point_batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "core/image/color.h"

namespace plume {
namespace {

/// Quotes as in RFC 4180, and puts an apostrophe before text that a spreadsheet would run as a formula.
std::string csv_escape(std::string_view name) {
    std::string text = (name.find_first_of("=+-@\t\r") == 0 ? "'" : "") + std::string(name);
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

template <class Number>
void append_csv_cell(Number number, std::string& bytes) {
    std::array<char, 24> cell{','};
    bytes.append(cell.data(), std::to_chars(cell.data() + 1, cell.data() + cell.size(), number).ptr);
}

template <class Number>
void append_binary(Number number, std::string& bytes) {
    static_assert(std::endian::native == std::endian::little);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_unorm8(double value, std::string& bytes) {
    bytes += static_cast<char>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

}  // namespace

std::string csv_header(size_t /*count*/) {
    return "emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,alpha,temperature\n";
}

void append_csv(const PointBatch& batch, std::string& bytes) {
    const std::string emitter = csv_escape(batch.emitter);
    for (size_t row = 0; row < batch.ids.size(); ++row) {
        bytes += emitter;
        append_csv_cell(batch.ids[row], bytes);
        for (const PointBatch::Column column : batch.position) append_csv_cell(column[row], bytes);
        for (const PointBatch::Column column : batch.velocity) append_csv_cell(column[row], bytes);
        for (const PointBatch::Column column : {batch.age, batch.life, batch.size}) append_csv_cell(column[row], bytes);
        for (const PointBatch::Column column : batch.color) append_csv_cell(column[row], bytes);
        for (const PointBatch::Column column : {batch.alpha, batch.temperature}) append_csv_cell(column[row], bytes);
        bytes += '\n';
    }
}

std::string ply_header(size_t count) {
    std::string header = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", count);
    for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "size"})
        header += fmt::format("property float {}\n", name);
    for (const char* name : {"red", "green", "blue", "alpha"}) header += fmt::format("property uchar {}\n", name);
    return header +
           "property float age\nproperty float life\nproperty uint id\nproperty uint emitter\n"
           "property float temperature\nend_header\n";
}

void append_ply(const PointBatch& batch, std::string& bytes) {
    for (size_t row = 0; row < batch.ids.size(); ++row) {
        for (const PointBatch::Column column : batch.position) append_binary(column[row], bytes);
        for (const PointBatch::Column column : batch.velocity) append_binary(column[row], bytes);
        append_binary(batch.size[row], bytes);
        for (const PointBatch::Column column : batch.color) append_unorm8(linear_to_srgb(column[row]), bytes);
        append_unorm8(batch.alpha[row], bytes);
        for (const PointBatch::Column column : {batch.age, batch.life}) append_binary(column[row], bytes);
        for (const uint32_t number : {batch.ids[row], batch.emitter_index}) append_binary(number, bytes);
        append_binary(batch.temperature[row], bytes);
    }
}

}  // namespace plume
