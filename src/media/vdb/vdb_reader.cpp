#include "media/vdb/vdb_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <glm/gtc/type_ptr.hpp>

#include "core/errors.h"
#include "core/memory.h"
#include "geometry/volume/volume.h"
#include "media/vdb/grid_choice.h"
#include "media/vdb/material_metadata.h"

namespace plume::vdb {
namespace {

/// Returns the file's size.
double check_signature(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (error) throw InputError(error.message());
    if (std::filesystem::is_directory(status))
        throw InputError("it is a folder; name a file, or a sequence such as smoke/%04d.vdb");
    if (!std::filesystem::is_regular_file(status)) throw InputError("it is not a regular file");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError(std::generic_category().message(errno));
    std::string start(32, '\0');
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    if (start.starts_with(" BDV")) return static_cast<double>(std::filesystem::file_size(path, error));
    if (start.empty()) throw InputError("it is empty");
    if (start.starts_with("NanoVDB")) throw InputError("it is a NanoVDB file; convert it to OpenVDB");
    if (start.starts_with("version https://git-lfs")) throw InputError("it is a Git LFS pointer; run `git lfs pull`");
    if (start.starts_with("\x1f\x8b") || start.starts_with("PK")) throw InputError("it is an archive; unpack it");
    throw InputError("it is not an OpenVDB file");
}

glm::dmat4 transform_of(const GridRecord& grid) {
    return glm::make_mat4(grid.transform.data());
}

Bounds index_bounds(const GridRecord& grid) {
    return {Vec3(grid.min[0], grid.min[1], grid.min[2]), Vec3(grid.max[0], grid.max[1], grid.max[2])};
}

/// Where one grid of the file goes.
struct GridUse {
    size_t index;
    int first_channel;
    float scale = 1;
    /// Temperature and colour show only where there is smoke or flame.
    bool may_add_bricks = true;
};

class GridReader {
public:
    GridReader(const std::filesystem::path& path, double file_bytes, double max_bytes, ConverterProcess& converter)
        : converter_(converter) {
        Request request{Request::read, static_cast<uint64_t>(max_bytes), max_cpu_seconds(file_bytes), {}};
        std::filesystem::absolute(path).string().copy(request.path.data(), request.path.size() - 1);
        converter_.send(request);
        header_ = converter_.receive<FileRecord>();
        header_.material.back() = 0;
        while (grids_.size() < header_.grid_count) {
            GridRecord& grid = grids_.emplace_back(converter_.receive<GridRecord>());
            grid.name.back() = grid.value_type.back() = 0;
        }
    }

    std::span<const GridRecord> grids() const { return grids_; }
    std::optional<VolumeMaterial> material() const { return material_from_text(header_.material.data()); }

    /// Onto the voxels of the finest grid that adds bricks. Those grids must come first in `uses`.
    PlacedGrid read(std::span<const GridUse> uses, int channels, float min_value) {
        std::vector<const GridRecord*> shaping;
        for (const GridUse& use : uses) {
            if (use.may_add_bricks) shaping.push_back(&grids_[use.index]);
        }
        if (shaping.empty()) return make_placed_grid({}, glm::dmat4(1.0), channels);
        const glm::dmat4 transform = transform_of(**std::ranges::min_element(
            shaping, {}, [](const GridRecord* grid) { return std::abs(glm::determinant(transform_of(*grid))); }));
        Bounds indices;
        for (const GridRecord* grid : shaping) {
            require_brick_memory(static_cast<double>(grid->brick_count), channels);
            const glm::dmat4 own = transform_of(*grid);
            indices.grow(own == transform
                             ? index_bounds(*grid)
                             : transformed_bounds(index_bounds(*grid).padded(1), glm::inverse(transform) * own));
        }

        check_voxel_count(uses);
        PlacedGrid target = make_placed_grid(indices, transform, channels);
        for (const GridUse& use : uses) {
            const GridRecord& grid = grids_[use.index];
            if (transform_of(grid) == transform) {
                receive_bricks(use, min_value, target);
                continue;
            }
            const auto components = static_cast<int>(grid.components);
            require_brick_memory(static_cast<double>(grid.brick_count), components);
            PlacedGrid own = make_placed_grid(index_bounds(grid), transform_of(grid), components);
            receive_bricks({use.index, 0, use.scale}, min_value, own);
            add_resampled(own.grid, own.to_world, target, use.first_channel, use.may_add_bricks);
        }
        return target;
    }

private:
    /// Far more than a sound file takes. It ends an endless loop on a damaged one.
    static uint64_t max_cpu_seconds(double file_bytes) { return 15 + static_cast<uint64_t>(file_bytes / 1e6); }

    /// A tile stands for billions of voxels in a few bytes, and each is sent even if it takes no memory here.
    void check_voxel_count(std::span<const GridUse> uses) const {
        constexpr double max_voxels = 4e9;
        double voxels = 0;
        for (const GridUse& use : uses) voxels += static_cast<double>(grids_[use.index].brick_count) * brick_voxels;
        if (voxels <= max_voxels) return;
        throw InputError(fmt::format("its grids have {:.3g} voxels, and the limit is {:.3g}; use larger voxels", voxels,
                                     max_voxels));
    }

    void receive_bricks(const GridUse& use, float min_value, PlacedGrid& target) {
        constexpr float max_value = 1e12;  // leaves room for products and sums
        const GridRecord& grid = grids_[use.index];
        converter_.send(uint64_t{use.index});
        std::array<Brick, 3> values{};
        for (uint64_t brick = 0; brick < grid.brick_count; ++brick) {
            const auto origin = converter_.receive<BrickOrigin>();
            converter_.receive(values.data(), grid.components * sizeof(Brick));
            const glm::ivec3 coord = (glm::make_vec3(origin.data()) >> 3) - (target.origin >> 3);
            const bool adds = use.may_add_bricks && target.grid.contains_brick(coord);
            const int32_t index = adds ? target.grid.find_or_add(coord) : target.grid.find(coord);
            for (size_t component = 0; component < grid.components && index != SparseGrid::no_brick; ++component) {
                Brick& sum = target.grid.brick(index, use.first_channel + static_cast<int>(component));
                for (int voxel = 0; voxel < brick_voxels; ++voxel)
                    sum[voxel] += std::clamp(use.scale * values[component][voxel], min_value, max_value);
            }
        }
    }

    ConverterProcess& converter_;
    FileRecord header_{};
    std::vector<GridRecord> grids_;
};

void add_warnings(std::span<const GridRecord> grids, std::span<const GridUse> uses,
                  std::vector<std::string>& warnings) {
    for (const GridUse& use : uses) {
        const GridRecord& grid = grids[use.index];
        const auto warn = [&](std::string_view text) { warnings.push_back(quoted_name(grid) + std::string(text)); };
        if (grid.is_level_set) warn(" is a level set; its inside is drawn as smoke with a density of 1");
        if (grid.has_non_finite) warn(" has values that are not finite; those voxels are left empty");
        // Simulations leave small negative densities behind.
        const bool is_density = use.first_channel == VolumeChannel::density && grid.components == 1;
        if (is_density && grid.min_value < -0.01 * grid.max_value)
            warn(" has negative values; those voxels are left empty");
    }
}

FileContents read_contents(GridReader& reader, const GridOptions& options) {
    constexpr double coolest_glow = 300;
    const std::span<const GridRecord> grids = reader.grids();
    const GridChoice choice = choose_grids(grids, options.names);
    const auto max_of = [&](const std::vector<size_t>& indices) {
        double max = 0;
        for (const size_t index : indices) max = std::max(max, grids[index].max_value);
        return max;
    };
    const auto bounds_of = [&](const std::vector<size_t>& indices) {
        Bounds box;
        for (const size_t index : indices)
            box.grow(transformed_bounds(index_bounds(grids[index]).padded(0.5), transform_of(grids[index])));
        return box;
    };
    FileContents contents{.material = reader.material(),
                          .bounds = bounds_of(choice.density),
                          .flame_bounds = bounds_of(choice.flame),
                          .max_temperature = max_of(choice.temperature),
                          .max_flame = max_of(choice.flame)};
    contents.bounds.grow(contents.flame_bounds);

    const double kelvin_per_unit = options.temperature_scale.value_or(1);
    const bool glows = contents.max_temperature * kelvin_per_unit > coolest_glow;
    std::vector<GridUse> uses;
    for (const size_t index : choice.density) uses.push_back({index, VolumeChannel::density});
    for (const size_t index : choice.flame) uses.push_back({index, VolumeChannel::flame});
    for (const size_t index : glows ? choice.temperature : std::vector<size_t>())
        uses.push_back({index, VolumeChannel::temperature, static_cast<float>(kelvin_per_unit), false});
    for (const size_t index : choice.color) uses.push_back({index, VolumeChannel::red, 1, false});
    const int channels = !choice.color.empty() ? 6 : glows || !choice.flame.empty() ? 3 : 1;
    contents.voxels = reader.read(uses, channels, 0);
    add_warnings(grids, uses, contents.warnings);

    std::vector<GridUse> velocity_uses;
    for (const size_t index : choice.velocity) velocity_uses.push_back({index, 0});
    if (!velocity_uses.empty()) contents.velocity = reader.read(velocity_uses, 3, -1e12F);
    add_warnings(grids, velocity_uses, contents.warnings);
    return contents;
}

std::string cause_of(const ConverterStopped& stop, bool is_memory_scarce) {
    if (stop.exit_status == truncated) return "it ends too early, so it is cut short or damaged";
    if ((stop.exit_status == out_of_memory && is_memory_scarce) || stop.signal == SIGKILL)
        return "it is damaged, or too large for the memory that is available";
    if (stop.exit_status != failed) return "it is damaged";
    return fmt::format("it is damaged, or from a newer OpenVDB ({})", stop.what());
}

}  // namespace

FileContents read_vdb(const std::filesystem::path& path, const GridOptions& options, ConverterProcess& converter) {
    constexpr double max_compression = 1000;
    constexpr double converter_bytes = 256e6;
    try {
        const double file_bytes = check_signature(path);
        // A damaged size must not take all the memory.
        const double plausible_bytes = converter_bytes + max_compression * file_bytes;
        const double available = std::max(available_memory(), converter_bytes);
        try {
            GridReader reader(path, file_bytes, std::min(plausible_bytes, available), converter);
            FileContents contents = read_contents(reader, options);
            converter.send(end_of_file);
            converter.flush();
            for (std::string& warning : contents.warnings)
                warning = fmt::format("{}: the grid {}", path.string(), warning);
            return contents;
        } catch (const ConverterStopped& stop) {
            throw InputError(cause_of(stop, available < plausible_bytes));
        }
    } catch (const InputError& error) {
        converter.stop();
        throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
    } catch (...) {
        converter.stop();  // it may be in the middle of an answer
        throw;
    }
}

}  // namespace plume::vdb
