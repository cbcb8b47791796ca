#pragma once

#include <fstream>

#include "core/image/image.h"
#include "media/output/atomic_file.h"

namespace plume {

/// A disk-backed FIFO of equally sized images, deflated into an unlinked file, so memory does not grow with their
/// count.
class ImageSpool {
public:
    /// The file is in the folder of `output`, since /tmp may be in RAM. Errors name `output`.
    explicit ImageSpool(const std::filesystem::path& output);

    void push(const Image& image);
    void pop(Image& image);

private:
    AtomicFile file_;
    std::ifstream reader_;
    Size size_;
    std::string compressed_;
};

}  // namespace plume
