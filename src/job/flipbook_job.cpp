#include "job/flipbook_job.h"

#include <fmt/core.h>

#include <deque>
#include <mutex>

#include "core/memory.h"
#include "job/cell_edges.h"
#include "job/drawing.h"
#include "job/flipbook_plan.h"
#include "job/progress.h"
#include "media/bleed.h"
#include "media/png.h"
#include "media/sheet.h"
#include "render/shot.h"
#include "scene/forecast.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// A cell with no particles: all zeros if the flipbook is transparent, and otherwise the world alone.
Image empty_cell(const FlipbookPlan& plan, Renderer& renderer) {
    Frame frame{.bytes = {plan.cell, std::vector<uint8_t>(4 * plan.cell.area())}};
    if (!plan.sheet.alpha) {
        renderer.draw();
        renderer.read(frame);
    }
    return std::move(frame.bytes);
}

/// The sheets being filled, and their files. These are opened at once, so that a bad path fails before any drawing.
class SheetFiles {
public:
    SheetFiles(const FlipbookPlan& plan, const Scene& scene)
        : plan_(plan),
          passes_(shot_of(staging_of(scene)), plan.time_of(1)),
          sheet_(plan.cell, plan.grid),
          pass_sheets_(plan.passes.size(), sheet_) {
        for (const Destination& picture : plan.pictures) {
            pictures_.emplace_back(picture.text());
            descriptions_.emplace_back(description_path(picture));
        }
        for (const FlipbookPlan::PassFile& pass : plan.passes) pass_files_.emplace_back(pass.path);
    }

    /// Colour is dilated into transparent texels cell by cell, so that no cell takes its neighbour's.
    void add(Frame& frame, int64_t cell) {
        if (plan_.sheet.is_straight()) bleed(frame);
        const std::lock_guard lock(mutex_);
        sheet_.paste(frame, cell);
        ++cells_;
    }

    void draw_passes(const Simulation& simulation, int64_t cell) {
        for (size_t index = 0; index < plan_.passes.size() && InterruptWatch::signal() == 0; ++index) {
            const Pass pass = plan_.passes[index].pass;
            Frame frame{.bytes = passes_.draw(pass, simulation, plan_.time_of(cell))};
            if (pass == Pass::depth || pass == Pass::motion) bleed(frame);
            pass_sheets_[index].paste(frame, cell);
        }
    }

    /// All are written before any is renamed into place, so that a full disk leaves no mixture of old and new.
    void finish() {
        write_pictures();
        for (size_t index = 0; index < descriptions_.size(); ++index) {
            descriptions_[index].write(description_of(plan_, plan_.pictures[index], passes_.depth_span()));
        }
        for (size_t index = 0; index < pass_files_.size(); ++index) {
            write_png(pass_sheets_[index].picture(), {.size = plan_.sheet.size, .alpha = Alpha::straight},
                      pass_files_[index]);
        }
        for (auto* files : {&pictures_, &pass_files_, &descriptions_}) {
            for (PendingFile& file : *files) file.commit();
        }
    }

    /// On cancellation, from any thread. Saves the cells so far in partial files, and throws.
    [[noreturn]] void finish_early() {
        const std::lock_guard lock(mutex_);
        std::vector<std::string> parts;
        if (cells_ > 0) {
            write_pictures();
            for (PendingFile& file : pictures_) parts.push_back(file.commit_partial());
        }
        throw interruption(cells_, plan_.cells(), "cell", parts);
    }

private:
    void write_pictures() {
        for (size_t index = 0; index < pictures_.size(); ++index) {
            std::get<PictureFormat>(plan_.pictures[index].format().kind)
                .write(sheet_.picture(), plan_.sheet, pictures_[index]);
        }
    }

    const FlipbookPlan& plan_;
    SplatPasses passes_;
    std::mutex mutex_;  ///< For `sheet_` and `cells_`.
    Sheet sheet_;
    int64_t cells_ = 0;
    std::vector<Sheet> pass_sheets_;
    std::deque<PendingFile> pictures_, descriptions_, pass_files_;
};

}  // namespace

void run_flipbook(const RenderJob& job, const Scene& scene) {
    const Stopwatch clock;
    FlipbookPlan plan = plan_flipbook(job, scene);
    FrameForms forms{.bytes = true};  // the edge clipping check reads 8-bit pixels
    std::vector<std::string> names;
    for (const Destination& picture : plan.pictures) {
        forms = forms | picture.format().recipe(plan.sheet).form;
        names.insert(names.end(), {picture.text(), description_path(picture).string()});
    }
    for (const FlipbookPlan::PassFile& pass : plan.passes) names.push_back(pass.path);

    refuse_if_too_large(scene, scene.duration, Work::render, spare_memory());
    Drawing drawing(job, scene, forms, clock);
    plan.sheet.renderer = drawing.device();
    SheetFiles files(plan, scene);
    CellEdges edges(empty_cell(plan, drawing.renderer()), plan.sheet.alpha);
    Frame frame;
    const auto time_of = [&](int64_t cell) { return plan.time_of(cell); };
    const auto draw_passes = [&](int64_t cell, const Simulation& simulation) { files.draw_passes(simulation, cell); };
    const auto add = [&](int64_t cell) {
        drawing.renderer().read(frame);
        edges.examine(frame.bytes);
        files.add(frame, cell);
    };
    drawing.draw({{0, plan.cells() - 1}}, {time_of, draw_passes, add, [&] { files.finish_early(); }});
    if (InterruptWatch::signal() != 0) files.finish_early();

    const Stopwatch writing;
    files.finish();
    if (const std::string warning = edges.warning(); !job.quiet && !warning.empty()) tell(warning);
    drawing.report(names, fmt::format("{} of {}x{}", counted(plan.cells(), "cell"), plan.cell.width, plan.cell.height),
                   writing.seconds());
}

}  // namespace plume
