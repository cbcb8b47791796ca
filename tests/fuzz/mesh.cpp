/// Fuzzes Plume's own OBJ and PLY parsing, and polygon triangulation.

#include <algorithm>
#include <cassert>

#include "core/errors.h"
#include "core/flat_polygon.h"
#include "media/mesh_text.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string_view input(data, size);
    try {
        if (input.starts_with("ply")) {
            check_ply(input);
        } else {
            const std::string plain = plain_obj(input);
            assert(plain_obj(plain) == plain);
        }
    } catch (const InputError&) {
    }

    std::vector<Vec3> corners;
    for (size_t at = 0; at + 3 <= size && corners.size() < 24; at += 3)
        corners.emplace_back(data[at], data[at + 1], data[at + 2] >> 6);
    if (corners.size() <= 3) return 0;
    for (const auto& [a, b, c] : flat::triangulate(corners)) assert(std::max({a, b, c}) < corners.size());
    return 0;
}
