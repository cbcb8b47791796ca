#include "cli/command.h"
#include "job/machine_report.h"

namespace plume::cli {
namespace {

ExitStatus report_on_machine() {
    const MachineReport report = examine_machine();
    print_result(report.text);
    return report.complete ? success : machine_failed;
}

}  // namespace

Command doctor_command() {
    return {"doctor",
            "Report on OpenGL, SIMD and the encoders, and what to install.",
            {"plume doctor"},
            {},
            report_on_machine};
}

}  // namespace plume::cli
