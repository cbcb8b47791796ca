#pragma once

#include <string>

namespace plume {

/// What this machine offers: GL, SIMD, threads and encoders, and what to install where one is missing.
struct MachineReport {
    std::string text;  ///< Whole lines, ready to print.
    bool complete;     ///< Nothing is missing.
};

MachineReport probe_machine();

}  // namespace plume
