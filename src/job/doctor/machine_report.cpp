#include "job/doctor/machine_report.h"

#include <fmt/format.h>

#include <set>

#include "core/errors.h"
#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "gl/context.h"
#include "media/output/formats.h"
#include "media/vdb/vdb_writer.h"

namespace plume {
namespace {

void add_row(MachineReport& report, std::string_view topic, std::string_view text) {
    report.text += fmt::format("{:<10}{}\n", topic, text);
}

void add_missing(MachineReport& report, std::string_view topic, std::string_view text) {
    add_row(report, topic, fmt::format("MISSING: {}", text));
    report.complete = false;
}

void probe_gl(MachineReport& report) {
    try {
        const std::vector<gl::DriverInfo> devices = gl::list_devices();
        const gl::DriverInfo& driver = devices.front();
        add_row(report, "OpenGL", fmt::format("{}, on {}", driver.version, driver.renderer));
        add_row(report, "Splatter",
                driver.is_software ? "cpu, because this OpenGL is software" : "gl, because this OpenGL has a GPU");
        for (size_t index = 0; index < devices.size(); ++index)
            add_row(report, fmt::format("Device {}", index),
                    fmt::format("{}: {}", devices[index].is_software ? "software" : "GPU", devices[index].renderer));
    } catch (const MachineError& failure) {
        add_missing(report, "OpenGL", failure.what());
    }
}

/// A row for each encoder that a setting can choose.
void probe_formats(MachineReport& report) {
    const std::array<EncodingSettings, 4> settings{{{}, {.codec = Codec::hevc}, {.codec = Codec::av1}, {.bits = 16}}};
    for (const OutputFormat& format : output_formats()) {
        std::set<std::string_view> seen;
        for (const EncodingSettings& encoding : settings) {
            const EncoderConfig config = format.make_config({.encoding = encoding});
            if (!seen.insert(config.name).second) continue;
            const std::string missing = missing_dependency(config);
            if (missing.empty()) add_row(report, format.extension, config.name);
            if (!missing.empty()) add_missing(report, format.extension, fmt::format("{}: {}", config.name, missing));
        }
    }
    for (const PointFileFormat& format : point_formats()) add_row(report, format.extension, format.name);
    try {
        const VdbWriter writer;
        add_row(report, ".vdb", "OpenVDB grids");
    } catch (const MachineError& failure) {
        add_missing(report, ".vdb", failure.what());
    }
}

}  // namespace

MachineReport probe_machine() {
    MachineReport report{"", true};
    probe_gl(report);
    add_row(report, "SIMD", fmt::format("{} (usable: {})", instruction_set(), fmt::join(instruction_sets(), ", ")));
    add_row(report, "Threads", std::to_string(thread_count()));
    probe_formats(report);
    return report;
}

}  // namespace plume
