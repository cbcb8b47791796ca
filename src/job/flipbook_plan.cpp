#include "job/flipbook_plan.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "job/claims.h"
#include "job/json_text.h"
#include "job/scene_clip.h"
#include "media/pending_file.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// The largest texture of Direct3D 11, and so of most engines.
constexpr int longest_sheet_side = 16384;

constexpr std::array<std::string_view, 5> sheet_names{"emission", "depth", "motion", "six-way-a", "six-way-b"};
constexpr std::array asked_for_as{ExtraPass::emission, ExtraPass::depth, ExtraPass::motion, ExtraPass::six_way,
                                  ExtraPass::six_way};

Size sheet_size(Size grid, Size cell) {
    const Size size{grid.width * cell.width, grid.height * cell.height};
    if (std::max(size.width, size.height) <= longest_sheet_side) return size;
    const int fitting = std::min(longest_sheet_side / std::max(grid.width, grid.height), 256);
    throw InputError(fmt::format(
        "a flipbook of {0}x{1} cells of {2}x{3} is {4}x{5} pixels, and a side may be {6} at most; "
        "--size is one cell, so try --size {7}x{7}",
        grid.width, grid.height, cell.width, cell.height, size.width, size.height, longest_sheet_side, fitting));
}

}  // namespace

FlipbookPlan plan_flipbook(const RenderJob& job, const Scene& scene) {
    if (job.frames || job.shard || job.resume) {
        throw InputError(
            "a flipbook is one image of the whole duration, so it takes no --frames, --shard or --resume");
    }
    const Output& output = scene.output;
    FlipbookPlan plan{*output.flipbook, output.size,
                      output.loop ? output.fps.time_of(scene.frame_count()) : scene.duration, clip_of(scene, job)};
    plan.sheet.size = sheet_size(plan.grid, plan.cell);

    std::vector<Claim> claims;
    for (const std::string& text : job.outputs) {
        const Destination picture(text, job.name);
        if (picture.kind() == Destination::Kind::discard) continue;
        if (picture.kind() != Destination::Kind::still) {
            throw InputError(
                fmt::format("{}: a flipbook is one image, such as sheet.png or sheet.exr; for frames, leave out "
                            "--flipbook, or add --set output.flipbook=null",
                            picture.text()));
        }
        picture.check(plan.sheet);
        plan.pictures.push_back(picture);
        claims.push_back(Claim::single_file(picture.text()));
        claims.push_back(Claim::single_file(partial_path(picture.text())));
        claims.push_back(Claim::single_file(description_path(picture)));
    }
    for (size_t pass = 0; pass < sheet_names.size() && !plan.pictures.empty(); ++pass) {
        if (std::ranges::count(output.passes, asked_for_as[pass]) == 0) continue;
        const auto path = plan.pictures.front().path_of(0).replace_extension(fmt::format(".{}.png", sheet_names[pass]));
        plan.passes.push_back({static_cast<Pass>(pass), path});
        claims.push_back(Claim::single_file(path));
    }
    check_claims(std::move(claims), job);
    return plan;
}

std::filesystem::path description_path(const Destination& picture) {
    return picture.text() + ".json";
}

std::string description_of(const FlipbookPlan& plan, const Destination& picture, double depth_span) {
    const std::filesystem::path folder = std::filesystem::absolute(picture.text()).lexically_normal().parent_path();
    JsonObject passes;
    for (const auto& [pass, path] : plan.passes) {
        JsonObject entry;
        entry.add_text("image", std::filesystem::absolute(path).lexically_normal().lexically_relative(folder).string());
        if (pass == Pass::depth) entry.add("span", fmt::to_string(depth_span));
        if (pass == Pass::motion) entry.add("span", fmt::to_string(SplatPasses::motion_span));
        passes.add(sheet_names[static_cast<size_t>(pass)], entry.on_one_line());
    }
    const bool is_light = picture.format().recipe(plan.sheet).form.light;
    const std::optional<Alpha> alpha = plan.sheet.alpha && is_light ? Alpha::premultiplied : plan.sheet.alpha;
    return JsonObject()
               .add_text("image", picture.path_of(0).filename().string())
               .add("columns", fmt::to_string(plan.grid.width))
               .add("rows", fmt::to_string(plan.grid.height))
               .add("frames", fmt::to_string(plan.cells()))
               .add("cell", fmt::format("[{}, {}]", plan.cell.width, plan.cell.height))
               .add("fps", fmt::to_string(static_cast<double>(plan.cells()) / plan.duration))
               .add("duration", fmt::to_string(plan.duration))
               .add("loop", fmt::to_string(plan.sheet.loop))
               .add_text("alpha", alpha ? alpha_names[static_cast<size_t>(*alpha)] : "none")
               .add_text("color", is_light ? "linear" : "srgb")
               .add("passes", passes.on_lines(1))
               .on_lines() +
           "\n";
}

}  // namespace plume
