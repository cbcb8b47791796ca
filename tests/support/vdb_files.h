#pragma once

#include "support/files.h"

namespace plume {

/// Makes and inspects VDB files with OpenVDB's own Python module.
class WithVdbFiles : public InEmptyFolder {
protected:
    /// Returns what the script prints. `grid` makes a grid from an array whose first voxel has the index `at`.
    static std::string run_openvdb(const std::string& script) {
        save("script.py", R"(
import numpy as np
import pyopenvdb as vdb
def grid(name, values, at=(0, 0, 0), voxel=1.0, background=0.0):
    values = np.asarray(values, "f")
    made = vdb.Vec3SGrid() if values.ndim == 4 else vdb.FloatGrid(background)
    made.copyFromArray(values, ijk=at)
    made.name = name
    made.transform = vdb.createLinearTransform(voxel)
    return made
def cube(value, side=4):
    return np.full((side, side, side) + np.shape(value), value)
)" + script);
        return shell_output("/usr/bin/python3 script.py");
    }
};

}  // namespace plume
