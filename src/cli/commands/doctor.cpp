#include "cli/command.h"
#include "job/doctor/machine_report.h"

namespace plume::cli {
namespace {

ExitStatus print_machine_report() {
    const MachineReport report = probe_machine();
    print_result(report.text);
    return report.complete ? success : machine_failed;
}

}  // namespace

Command doctor_command() {
    return {"doctor",
            "Report on OpenGL, SIMD and the encoders, and what to install.",
            {"plume doctor"},
            {},
            print_machine_report};
}

}  // namespace plume::cli
