#pragma once

#include <gmock/gmock.h>

#include "support/files.h"

namespace plume {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct ProcessResult {
    int status;
    std::string out;
    std::string err;
};

/// Runs the program as a user does, in a folder that holds s.json.
class Program : public InEmptyFolder {
protected:
    void SetUp() override {
        InEmptyFolder::SetUp();
        save("s.json", R"({"duration": 1, "output": {"size": [32, 16], "fps": 10}, "post": {"dither": false},
            "camera": {"position": [0, 0, 9], "target": [0, 0, 0], "ortho_height": 4},
            "emitters": [{"name": "p", "rate": 100, "life": 9, "shape": {"type": "sphere", "radius": 1}}]})");
    }

    static ProcessResult run_plume(const std::string& args, const std::string& environment = "") {
        const std::string out =
            shell_output(environment + " '" PLUME_PROGRAM "' " + args + " 2>.err; echo $? >.status");
        ProcessResult result{std::stoi(contents_of(".status")), out, contents_of(".err")};
        std::filesystem::remove(".status");
        std::filesystem::remove(".err");
        return result;
    }

    static ProcessResult run_ok(const std::string& args) {
        ProcessResult result = run_plume(args);
        EXPECT_EQ(result.status, 0) << args << ": " << result.err;
        return result;
    }

    /// Expects exit status 2 (bad input), and returns standard error.
    static std::string run_rejected(const std::string& args) {
        const ProcessResult result = run_plume(args);
        EXPECT_EQ(result.status, 2) << args << ": " << result.err;
        return result.err;
    }

    static std::string simulate_to_csv(const std::string& args) {
        run_ok("simulate s.json -o p.csv " + args);
        return contents_of("p.csv");
    }

    static auto count_rows(const std::string& csv) { return std::ranges::count(csv, '\n') - 1; }
};

}  // namespace plume
