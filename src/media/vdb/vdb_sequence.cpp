#include "media/vdb/vdb_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include "core/errors.h"
#include "core/strings.h"
#include "geometry/volume/volume_sequence.h"
#include "media/output/frame_pattern.h"
#include "media/vdb/vdb_reader.h"

namespace plume {
namespace {

using vdb::FileContents;

/// What a sequence holds when it is read with certain options, and the frame of it that is in memory.
struct Reading {
    GridOptions options;
    VolumeSummary summary;
    double max_temperature = 0;
    double max_flame = 0;
    Bounds flame_bounds;
    std::string error;
    int64_t loaded_number = -1;
    Volume loaded;

    void include(const FileContents& file) {
        const SparseGrid& grid = file.voxels.grid;
        summary.bounds.grow(file.bounds);
        summary.max_bricks = std::max(summary.max_bricks, grid.brick_count());
        summary.max_voxel_bytes = std::max(summary.max_voxel_bytes, grid.bytes());
        summary.max_velocity_bytes =
            std::max(summary.max_velocity_bytes, file.velocity ? file.velocity->grid.bytes() : 0);
        summary.max_channels = std::max(summary.max_channels, grid.channels());
        summary.has_own_material |= file.material.has_value();
        if (summary.warnings.empty()) summary.warnings = file.warnings;
        max_temperature = std::max(max_temperature, file.max_temperature);
        max_flame = std::max(max_flame, file.max_flame);
        flame_bounds.grow(file.flame_bounds);
    }

    bool has_kelvin() const {
        return options.temperature_scale ? max_temperature > 0 : max_temperature > vdb::max_unitless_temperature;
    }
};

/// In other programs' files the flame grid is the fire's intensity, in any unit, and the temperature seldom has one.
/// The scale is taken from the whole sequence, so that the fire neither flickers nor stays bright as it dies.
VolumeMaterial adapt_foreign_fire(const Reading& reading, SparseGrid& grid) {
    constexpr float coolest_kelvin = 450;
    constexpr float hottest_kelvin = 1600;
    constexpr float soot_albedo = 0.2F;
    constexpr double flame_optical_depth = 6;
    if (reading.max_flame <= 0 || grid.channels() <= VolumeChannel::flame) return {};
    const auto scale = static_cast<float>(1 / reading.max_flame);
    const bool derives_temperature = !reading.has_kelvin();
    for (size_t index = 0; index < grid.brick_count(); ++index) {
        Brick& flame = grid.brick(index, VolumeChannel::flame);
        Brick& temperature = grid.brick(index, VolumeChannel::temperature);
        for (float& value : flame) value = std::min(value * scale, 1.0F);
        if (!derives_temperature || std::ranges::max(flame) == 0) continue;
        // Radiance is so steep in temperature that a root is needed for faint flames to show. Starting just below
        // the first glow, and not at 0, keeps the voxels out of the flame's outline.
        for (int voxel = 0; voxel < brick_voxels; ++voxel)
            temperature[voxel] = glm::mix(coolest_kelvin, hottest_kelvin, std::cbrt(flame[voxel]));
    }
    const Vec3 size = reading.flame_bounds.size();
    // A sheet is densest at a third of its width, so this one thickens all the way up to a flame of 1.
    return {.albedo = glm::vec3(soot_albedo),
            .sheet_width = 3,
            .sheet_density = static_cast<float>(flame_optical_depth / std::cbrt(size.x * size.y * size.z))};
}

Volume to_volume(FileContents file, const Reading& reading) {
    Volume volume{.voxel_to_world = file.voxels.to_world};
    volume.material = file.material ? *file.material : adapt_foreign_fire(reading, file.voxels.grid);
    volume.voxels = std::make_shared<const SparseGrid>(std::move(file.voxels.grid));
    if (file.velocity) {
        volume.velocity_to_world = file.velocity->to_world;
        volume.velocity = std::make_shared<const SparseGrid>(std::move(file.velocity->grid));
    }
    return volume;
}

class VdbSequence : public VolumeSequence {
public:
    VdbSequence(std::vector<std::filesystem::path> files, int64_t first) : files_(std::move(files)), first_(first) {}

    int64_t first_number() const override { return first_; }
    int64_t last_number() const override { return first_ + std::ssize(files_) - 1; }

    const VolumeSummary& summary(const GridOptions& options) const override {
        const std::scoped_lock lock(mutex_);
        return reading_for(options).summary;
    }

    Volume load(int64_t number, const GridOptions& options) const override {
        const std::scoped_lock lock(mutex_);
        Reading& reading = reading_for(options);
        if (reading.loaded_number != number) {
            reading.loaded_number = -1;
            reading.loaded = {};
            reading.loaded = to_volume(read_file(number - first_, options), reading);
            reading.loaded_number = number;
        }
        return reading.loaded;
    }

private:
    FileContents read_file(size_t index, const GridOptions& options) const {
        FileContents contents = vdb::read_vdb(files_.at(index), options, converter_);
        if (files_.size() == 1) converter_.stop();
        return contents;
    }

    Reading& reading_for(const GridOptions& options) const {
        auto found = std::ranges::find(readings_, options, &Reading::options);
        if (found == readings_.end()) {
            // Each value that a slider passes through is a new set of options.
            constexpr ptrdiff_t max_in_memory = 4;
            if (std::ssize(readings_) >= max_in_memory) {
                Reading& older = *std::prev(readings_.end(), max_in_memory);
                older.loaded_number = -1;
                older.loaded = {};
            }
            found = readings_.insert(readings_.end(), read_all(options));
        }
        if (!found->error.empty()) throw InputError(found->error);
        return *found;
    }

    Reading read_all(const GridOptions& options) const {
        Reading reading{options};
        try {
            // The first file is read last, and kept.
            for (size_t index = 1; index < files_.size(); ++index) reading.include(read_file(index, options));
            FileContents first = read_file(0, options);
            reading.include(first);
            reading.loaded = to_volume(std::move(first), reading);
            reading.loaded_number = first_;
        } catch (const InputError& error) {
            reading.error = error.what();
        }
        const std::string name = files_.front().string();
        if (reading.summary.bounds.empty()) {
            reading.summary.warnings.push_back(name + ": holds no smoke and no flame");
        } else if (reading.max_temperature > 0 && reading.max_flame <= 0 && !reading.has_kelvin() &&
                   !reading.summary.has_own_material) {
            reading.summary.warnings.push_back(
                fmt::format("{}: its temperature reaches only {:.3g}, so nothing glows; set `temperature_scale` to "
                            "about {:.0f} for "
                            "fire, or to 0 for smoke",
                            name, reading.max_temperature, 1600 / reading.max_temperature));
        }
        return reading;
    }

    std::vector<std::filesystem::path> files_;
    int64_t first_;
    mutable std::mutex mutex_;
    mutable vdb::ConverterProcess converter_;
    mutable std::list<Reading> readings_;
};

/// Such as "3, 7 to 9 and 12".
std::string gaps_between(const std::vector<int64_t>& numbers) {
    constexpr size_t max_listed = 8;
    std::vector<std::string> gaps;
    for (size_t index = 1; index < numbers.size() && gaps.size() <= max_listed; ++index) {
        const int64_t first = numbers[index - 1] + 1;
        const int64_t last = numbers[index] - 1;
        if (first <= last) gaps.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
    }
    if (gaps.size() > max_listed) gaps.back() = "more";
    return prose_list(gaps, "and");
}

}  // namespace

std::shared_ptr<const VolumeSequence> open_vdb_sequence(const std::filesystem::path& path, ImportReport& report) {
    std::error_code ignored;
    const std::optional<FramePattern> pattern =
        std::filesystem::exists(path, ignored) ? std::nullopt : FramePattern::parse(path);
    if (!pattern) {
        report.referenced_files = {path};
        return std::make_shared<const VdbSequence>(report.referenced_files, 0);
    }

    const std::vector<int64_t> numbers = pattern->frames_on_disk();
    for (const int64_t number : numbers) report.referenced_files.push_back(pattern->path_for(number));
    // A file with one of these names would join the sequence.
    if (numbers.empty()) report.unread_files = {pattern->path_for(0), pattern->path_for(1)};
    for (const int64_t number : numbers) {
        if (number < INT64_MAX && !std::ranges::binary_search(numbers, number + 1))
            report.unread_files.push_back(pattern->path_for(number + 1));
    }

    if (numbers.empty()) {
        throw InputError(fmt::format("cannot read {}: there is no file of that pattern, such as {}", path.string(),
                                     pattern->path_for(1).filename().string()));
    }
    if (const std::string gaps = gaps_between(numbers); !gaps.empty()) {
        throw InputError(fmt::format("cannot read {}: its files run from {} to {}, but lack {}", path.string(),
                                     numbers.front(), numbers.back(), gaps));
    }
    return std::make_shared<const VdbSequence>(report.referenced_files, numbers.front());
}

}  // namespace plume
