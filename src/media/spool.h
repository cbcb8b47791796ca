#pragma once

#include <fstream>

#include "core/image.h"
#include "media/pending_file.h"

namespace plume {

/// A disk-backed FIFO of equally sized images, deflated into an unlinked file, so memory does not grow with their count.
class Spool {
public:
    /// The file is in the folder of `output`, since /tmp may be in RAM. Errors name `output`.
    explicit Spool(const std::filesystem::path& output);

    void push(const Image& image);
    void pop(Image& image);

private:
    PendingFile file_;
    std::ifstream reader_;
    Size size_;
    std::string packed_;
};

}  // namespace plume
