/// Fuzzes what --resume, encode and compare read from an image without libav: its metadata, and whether it is complete.

#include "media/stamp.h"

#include <cassert>
#include <sstream>

#include "media/exr.h"
#include "media/png.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, size);
    if (const std::optional<Clip> clip = find_stamp(input)) {
        assert(stamp_of(find_stamp(stamp_of(*clip)).value()) == stamp_of(*clip));
    }
    for (const auto is_whole : {is_whole_png, is_whole_exr}) {
        std::istringstream file(input);
        is_whole(file);
    }
    return 0;
}
