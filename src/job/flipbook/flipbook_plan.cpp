#include "job/flipbook/flipbook_plan.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "job/json_text.h"
#include "job/output_paths.h"
#include "job/render/scene_clip.h"
#include "media/output/atomic_file.h"
#include "scene/scene.h"
#include "scene/write.h"

namespace plume {
namespace {

/// The largest texture of Direct3D 11, and so of most engines.
constexpr int max_sheet_side = 16384;

constexpr std::array<std::string_view, 5> sheet_names{"emission", "depth", "motion", "six-way-a", "six-way-b"};
constexpr std::array sheet_requests{Pass::emission, Pass::depth, Pass::motion, Pass::six_way, Pass::six_way};

Size sheet_size(Size grid, Size cell) {
    const Size size{grid.width * cell.width, grid.height * cell.height};
    if (std::max(size.width, size.height) <= max_sheet_side) return size;
    const int fitting = std::min(max_sheet_side / std::max(grid.width, grid.height), 256);
    throw InputError(fmt::format(
        "a flipbook of {0}x{1} cells of {2}x{3} is {4}x{5} pixels, and a side may be {6} at most; "
        "--size is one cell, so try --size {7}x{7}",
        grid.width, grid.height, cell.width, cell.height, size.width, size.height, max_sheet_side, fitting));
}

}  // namespace

FlipbookPlan plan_flipbook(const RenderJob& job, const Scene& scene) {
    if (job.frames || job.shard || job.resume) {
        throw InputError("a flipbook is one image of the whole duration, so it takes no --frames, --shard or --resume");
    }
    const OutputSettings& output = scene.output;
    FlipbookPlan plan{*output.flipbook, output.size,
                      output.loop ? output.fps.time_of(scene.frame_count()) : scene.duration, clip_of(scene, job)};
    plan.sheet.size = sheet_size(plan.grid, plan.cell);

    std::vector<OutputPaths> output_paths;
    for (const std::string& text : job.outputs) {
        const Destination image(text, job.name);
        if (image.kind() == Destination::Kind::discard) continue;
        if (image.kind() != Destination::Kind::still) {
            throw InputError(
                fmt::format("{}: a flipbook is one image, such as sheet.png or sheet.exr; for frames, leave out "
                            "--flipbook, or add --set output.flipbook=null",
                            image.text()));
        }
        image.check(plan.sheet);
        plan.images.push_back(image);
        output_paths.push_back(OutputPaths::single_file(image.text()));
        output_paths.push_back(OutputPaths::single_file(partial_path(image.text())));
        output_paths.push_back(OutputPaths::single_file(sidecar_path(image)));
    }
    for (size_t aov = 0; aov < sheet_names.size() && !plan.images.empty(); ++aov) {
        if (std::ranges::count(output.passes, sheet_requests[aov]) == 0) continue;
        const auto path = plan.images.front().path_for(0).replace_extension(fmt::format(".{}.png", sheet_names[aov]));
        plan.aovs.push_back({static_cast<Aov>(aov), path});
        output_paths.push_back(OutputPaths::single_file(path));
    }
    check_output_paths(std::move(output_paths), job);
    return plan;
}

std::filesystem::path sidecar_path(const Destination& image) {
    return image.text() + ".json";
}

std::string sidecar_json(const FlipbookPlan& plan, const Destination& image, double depth_span, double motion_span) {
    const std::filesystem::path folder = std::filesystem::absolute(image.text()).lexically_normal().parent_path();
    auto passes = nlohmann::ordered_json::object();
    for (const auto& [aov, path] : plan.aovs) {
        nlohmann::ordered_json& entry = passes[std::string(sheet_names[static_cast<size_t>(aov)])];
        entry["image"] = std::filesystem::absolute(path).lexically_normal().lexically_relative(folder).string();
        if (aov == Aov::depth) entry["span"] = number_json(depth_span);
        if (aov == Aov::motion) entry["span"] = number_json(motion_span);
    }
    const bool is_linear = image.format().make_config(plan.sheet).buffers.linear;
    const std::optional<AlphaMode> alpha = plan.sheet.alpha && is_linear ? AlphaMode::premultiplied : plan.sheet.alpha;
    return json_file_text({{"image", image.path_for(0).filename().string()},
                           {"columns", plan.grid.width},
                           {"rows", plan.grid.height},
                           {"frames", plan.cells()},
                           {"cell", {plan.cell.width, plan.cell.height}},
                           {"fps", number_json(static_cast<double>(plan.cells()) / plan.duration)},
                           {"duration", number_json(plan.duration)},
                           {"loop", plan.sheet.loop},
                           {"alpha", alpha ? alpha_mode_names[static_cast<size_t>(*alpha)] : "none"},
                           {"color", is_linear ? "linear" : "srgb"},
                           {"passes", passes}});
}

}  // namespace plume
