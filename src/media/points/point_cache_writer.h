#pragma once

#include "media/output/atomic_file.h"
#include "media/output/formats.h"
#include "media/points/point_batch.h"

namespace plume {

/// Writes the particles of one instant to a file, batch by batch, so that no full copy is needed.
class PointCacheWriter {
public:
    /// Throws InputError if the extension is not that of a point format.
    explicit PointCacheWriter(const std::filesystem::path& path, CancelToken cancel = {})
        : format_(point_format_for(path)), file_(path, cancel) {}

    /// Call before the first batch, with the total number of points.
    void begin(size_t count) { file_.write(format_.header(count)); }

    void write(const PointBatch& batch) {
        bytes_.clear();
        format_.append(batch, bytes_);
        file_.write(bytes_);
    }

    void finish() { file_.commit(); }

private:
    PointFileFormat format_;
    AtomicFile file_;
    std::string bytes_;
};

}  // namespace plume
