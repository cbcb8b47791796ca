/// Fuzzes the parsers of command-line arguments: frame patterns, frame rates and paths to fields.

#include <cassert>
#include <cstring>

#include "core/errors.h"
#include "core/frame_rate.h"
#include "media/frame_pattern.h"
#include "scene/path.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, strnlen(data, size));  // an argument holds no NUL
    if (const auto rate = FrameRate::parse(input)) assert(FrameRate::parse(rate->text()) == rate);
    for (const PathStep& step : split_path(input).value_or(std::vector<PathStep>{})) step.index();
    try {
        if (const auto pattern = FramePattern::parse(input)) {
            assert(pattern->frame_at(pattern->path_of(123)) == 123);
            pattern->frame_at(input);
        }
    } catch (const InputError&) {
    }
    return 0;
}
