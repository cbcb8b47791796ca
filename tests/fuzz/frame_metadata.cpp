/// Fuzzes what --resume, encode and compare read from an image without a library: its metadata, and a PNG's end.

#include "media/image/frame_metadata.h"

#include <cassert>
#include <sstream>

#include "media/image/png.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    const std::string input(data, size);
    if (const std::optional<ClipInfo> clip = parse_frame_metadata(input)) {
        assert(format_frame_metadata(parse_frame_metadata(format_frame_metadata(*clip)).value()) ==
               format_frame_metadata(*clip));
    }
    std::istringstream file(input);
    is_complete_png(file);
    return 0;
}
