#pragma once

#include "media/formats.h"
#include "media/pending_file.h"
#include "media/points.h"

namespace plume {

/// Writes the particles of one instant to a file, batch by batch, so that no full copy is needed.
class PointCache {
public:
    /// Throws InputError if the extension is not that of a point format.
    explicit PointCache(const std::filesystem::path& path) : format_(point_format_of(path)), file_(path) {}

    /// Call before the first batch, with the total number of points.
    void begin(size_t count) { file_.write(format_.header(count)); }

    void write(const Points& points) {
        bytes_.clear();
        format_.append(points, bytes_);
        file_.write(bytes_);
    }

    void finish() { file_.commit(); }

private:
    PointFormat format_;
    PendingFile file_;
    std::string bytes_;
};

}  // namespace plume
