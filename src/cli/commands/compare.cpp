#include "cli/options.h"
#include "job/compare/compare_job.h"

namespace plume::cli {
namespace {

struct CompareCommand {
    CompareJob job;

    Options options() {
        return {{"FRAMES", "FRAMES", "A PNG or an EXR, a sequence such as frames/%04d.png, or a folder of images.",
                 [this](const std::string& value) { job.frames = value; }, Occurrence::required},
                {"REFERENCES", "REFERENCES", "The expected images, given in the same way.",
                 [this](const std::string& value) { job.references = value; }, Occurrence::required},
                {"--tolerance", "L", "How far a channel may differ, in sRGB levels out of 255. By default 2.",
                 [this](const std::string& value) { job.tolerance = parse_in_range("--tolerance", value, 0, 255); }},
                {"--outliers", "P", "The percentage of a frame's pixels that may differ by more. By default 0.",
                 [this](const std::string& value) { job.outliers = parse_in_range("--outliers", value, 0, 100); }},
                {"-o,--output", "FILE",
                 "A PNG of the worst difference, or null. By default difference.png, if frames differ.",
                 [this](const std::string& value) { job.output = value; }},
                quiet_option()};
    }

    ExitStatus run() const { return plume::run(job, {.sink = &console()}) ? success : frames_differ; }
};

}  // namespace

Command compare_command() {
    return make_command<CompareCommand>(
        "compare", "Check frames against references. Exits with 3 if they differ.",
        {"plume compare draft.png references/draft.png",
         "plume compare frames references/frames --tolerance 4 --outliers 0.1 -o difference.png"});
}

}  // namespace plume::cli
