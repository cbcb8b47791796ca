#include "media/vdb/grid_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/errors.h"
#include "core/strings.h"

namespace plume::vdb {
namespace {

using GridIndices = std::vector<size_t>;

std::string list_of_names(std::span<const GridRecord> grids) {
    constexpr size_t max_listed = 12;
    std::vector<std::string> names;
    for (const GridRecord& grid : grids.first(std::min(grids.size(), max_listed))) names.push_back(quoted_name(grid));
    if (grids.size() > max_listed) names.emplace_back("more");
    return prose_list(names, "and");
}

GridIndices grids_named(std::span<const GridRecord> grids, std::string_view name) {
    GridIndices found;
    for (size_t index = 0; index < grids.size(); ++index) {
        if (lower_case(grids[index].name.data()) == lower_case(name)) found.push_back(index);
    }
    return found;
}

GridIndices find_channel(std::span<const GridRecord> grids, const std::optional<std::string>& name,
                         std::initializer_list<std::string_view> usual_names, uint64_t components) {
    if (name && name->empty()) return {};
    GridIndices found = name ? grids_named(grids, *name) : GridIndices();
    if (name && found.empty())
        throw InputError(fmt::format("it has no grid \"{}\", only {}", *name, list_of_names(grids)));
    for (const std::string_view usual : usual_names) {
        if (found.empty()) found = grids_named(grids, usual);
    }
    for (const size_t index : found) {
        if (grids[index].components == components) continue;
        if (!name && components == 3) return {};  // such as a scalar called "v"
        throw InputError(fmt::format("its grid {} holds values of the type {}, where {} are needed",
                                     quoted_name(grids[index]), grids[index].value_type.data(),
                                     components == 1 ? "floats" : "vectors of floats"));
    }
    return found;
}

GridIndices lone_scalar_grid(std::span<const GridRecord> grids) {
    GridIndices scalars;
    for (size_t index = 0; index < grids.size(); ++index) {
        if (grids[index].components == 1) scalars.push_back(index);
    }
    if (scalars.size() == 1) return scalars;
    throw InputError(fmt::format("it has {}, {}", list_of_names(grids),
                                 scalars.empty() ? "and no grid of floats to draw"
                                                 : R"(and no "density"; name the one to draw in `grids.density`)"));
}

void check_transform(const GridRecord& grid) {
    if (!grid.is_affine) {
        throw InputError(
            fmt::format("its grid {} has a frustum transform; resample it to a linear one", quoted_name(grid)));
    }
    const glm::dmat4 matrix = glm::make_mat4(grid.transform.data());
    const Vec3 sides(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
    const double longest = max_component(sides);
    const double flatness = std::abs(glm::determinant(matrix)) / (longest * longest * longest);
    if (longest > 1e-9 && longest < 1e9 && flatness > 1e-8 && glm::length(matrix[3]) < 1e15) return;
    throw InputError(fmt::format("its grid {} has a degenerate transform, with voxels of {:.3g} x {:.3g} x {:.3g}",
                                 quoted_name(grid), sides.x, sides.y, sides.z));
}

}  // namespace

GridChoice choose_grids(std::span<const GridRecord> grids, const GridNames& names) {
    if (grids.empty()) return {};
    GridChoice choice{.density = find_channel(grids, names.density, {"density", "smoke", "soot"}, 1),
                      .temperature = find_channel(grids, names.temperature, {"temperature", "heat"}, 1),
                      .flame = find_channel(grids, names.flame, {"flame", "flames", "fire"}, 1),
                      .velocity = find_channel(grids, names.velocity, {"velocity", "vel", "v"}, 3),
                      .color = find_channel(grids, names.color, {"color", "Cd"}, 3)};
    if (!names.density && choice.density.empty() && choice.flame.empty()) choice.density = lone_scalar_grid(grids);
    for (GridIndices* indices :
         {&choice.density, &choice.temperature, &choice.flame, &choice.velocity, &choice.color}) {
        std::erase_if(*indices, [&](size_t index) { return grids[index].brick_count == 0; });
        for (const size_t index : *indices) check_transform(grids[index]);
    }
    return choice;
}

std::string quoted_name(const GridRecord& grid) {
    std::string name = std::string(grid.name.data()).substr(0, 40);
    for (char& letter : name) letter = letter >= ' ' && letter <= '~' ? letter : '?';
    return '"' + name + '"';
}

}  // namespace plume::vdb
