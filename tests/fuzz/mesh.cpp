/// Fuzzes the mesh parsers, and triangulation.

#include <algorithm>
#include <cassert>

#include "core/errors.h"
#include "geometry/flat_polygon.h"
#include "media/import/obj.h"
#include "media/import/ply.h"
#include "media/import/stl.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string_view input(data, size);
    try {
        std::vector<std::string> warnings;
        if (input.starts_with("ply")) {
            parse_ply(input, warnings);
        } else if (input.starts_with("solid")) {
            parse_stl(input, warnings);
        } else {
            parse_obj(input);
        }
    } catch (const InputError&) {
    }

    std::vector<Vec3> corners;
    for (size_t offset = 0; offset + 3 <= size && corners.size() < 24; offset += 3)
        corners.emplace_back(data[offset], data[offset + 1], data[offset + 2] >> 6);
    if (corners.size() <= 3) return 0;
    for (const auto& [a, b, c] : flat::triangulate(corners)) assert(std::max({a, b, c}) < corners.size());
    return 0;
}
