#include "media/vdb/vdb_sequence.h"

#include "core/errors.h"

namespace plume {

std::shared_ptr<const VolumeSequence> open_vdb_sequence(const std::filesystem::path& path, ImportReport& /*report*/) {
    throw InputError("cannot read " + path.string() + ": this build has no VDB reader yet");
}

}  // namespace plume
