#include "job/machine_report.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "core/instruction_set.h"
#include "core/parallel.h"
#include "gl/context.h"
#include "media/formats.h"

namespace plume {
namespace {

void add_row(MachineReport& report, std::string_view topic, std::string_view text) {
    report.text += fmt::format("{:<10}{}\n", topic, text);
}

void add_lack(MachineReport& report, std::string_view topic, std::string_view text) {
    add_row(report, topic, fmt::format("MISSING: {}", text));
    report.complete = false;
}

void examine_gl(MachineReport& report) {
    try {
        const gl::Context context;
        const gl::Driver driver = gl::current_driver();
        add_row(report, "OpenGL", fmt::format("{}, on {}", driver.version, driver.renderer));
        add_row(report, "Splatter",
                driver.is_software ? "cpu, because this OpenGL is software" : "gl, because this OpenGL has a GPU");
    } catch (const MachineError& failure) {
        add_lack(report, "OpenGL", failure.what());
    }
}

}  // namespace

MachineReport examine_machine() {
    MachineReport report{"", true};
    examine_gl(report);
    add_row(report, "SIMD", fmt::format("{} (usable: {})", instruction_set(), fmt::join(instruction_sets(), ", ")));
    add_row(report, "Threads", std::to_string(thread_count()));
    for (const Format& format : formats()) {
        if (const std::string missing = missing_for(format); missing.empty()) {
            add_row(report, format.extension, format.name);
        } else {
            add_lack(report, format.extension, missing);
        }
    }
    return report;
}

}  // namespace plume
