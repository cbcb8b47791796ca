/// Fuzzes the small binary formats that Plume parses itself: Radiance pictures, the attribute list of an EXR, Exif, and
/// what the VDB converter says of a file's grids and material.

#include <cassert>
#include <cstring>
#include <sstream>

#include "core/errors.h"
#include "media/image/exr.h"
#include "media/import/exif.h"
#include "media/import/radiance.h"
#include "media/vdb/grid_choice.h"
#include "media/vdb/material_metadata.h"

namespace plume {
namespace {

/// Each line is a grid: a digit for its components, then its name. The bytes after a NUL are its transform.
void choose_among(const std::string& input) {
    std::vector<vdb::GridRecord> grids;
    std::istringstream lines(input);
    for (std::string line; std::getline(lines, line) && !line.empty();) {
        vdb::GridRecord& grid = grids.emplace_back();
        grid = {.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                .components = line[0] & 3U,
                .brick_count = line[0] & 16U,
                .is_affine = (line[0] & 32) != 0};
        line.copy(grid.name.data(), grid.name.size() - 1, 1);
        line.copy(reinterpret_cast<char*>(grid.transform.data()), sizeof grid.transform, std::strlen(line.c_str()));
    }
    const vdb::GridChoice choice = vdb::choose_grids(grids, {});
    for (const size_t index : choice.density) assert(grids.at(index).components == 1);
    for (const size_t index : choice.velocity) assert(grids.at(index).components == 3);
}

}  // namespace
}  // namespace plume

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, size);
    const int orientation = parse_exif_orientation({data, size});
    assert(orientation >= 1 && orientation <= 8);
    std::istringstream file(input);
    has_whole_exr_headers(file);
    assert(file.tellg() == 0);
    if (const auto material = vdb::material_from_text(input)) assert(material->sheet_width > 0);
    try {
        if (!input.starts_with(radiance_magic)) {
            choose_among(input);
            return 0;
        }
        const LinearImage image = parse_radiance({data, size}, 512);
        assert(image.pixels.size() == image.size.area());
    } catch (const InputError&) {
    }
    return 0;
}
