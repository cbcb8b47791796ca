/// Fuzzes the parsers of command-line arguments: frame patterns, frame rates and paths to fields.

#include <cassert>
#include <cstring>

#include "core/errors.h"
#include "core/frame_rate.h"
#include "media/output/frame_pattern.h"
#include "scene/json/json_path.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, strnlen(data, size));  // an argument holds no NUL
    if (const auto rate = FrameRate::parse(input)) assert(FrameRate::parse(rate->to_string()) == rate);
    for (const PathSegment& segment : split_path(input).value_or(std::vector<PathSegment>{})) segment.index();
    try {
        if (const auto pattern = FramePattern::parse(input)) {
            assert(pattern->frame_for_path(pattern->path_for(123)) == 123);
            pattern->frame_for_path(input);
        }
    } catch (const InputError&) {
    }
    return 0;
}
