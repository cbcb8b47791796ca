#pragma once

#include <gmock/gmock.h>

#include "support/files.h"

namespace plume {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Outcome {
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

    static Outcome plume(const std::string& words, const std::string& environment = "") {
        const std::string out = output_of(environment + " '" PLUME_PROGRAM "' " + words + " 2>.err; echo $? >.status");
        Outcome outcome{std::stoi(contents_of(".status")), out, contents_of(".err")};
        std::filesystem::remove(".status");
        std::filesystem::remove(".err");
        return outcome;
    }

    static Outcome succeed(const std::string& words) {
        Outcome outcome = plume(words);
        EXPECT_EQ(outcome.status, 0) << words << ": " << outcome.err;
        return outcome;
    }

    /// Expects exit status 2 (bad input), and returns standard error.
    static std::string refusal(const std::string& words) {
        const Outcome outcome = plume(words);
        EXPECT_EQ(outcome.status, 2) << words << ": " << outcome.err;
        return outcome.err;
    }

    static std::string particles(const std::string& words) {
        succeed("simulate s.json -o p.csv " + words);
        return contents_of("p.csv");
    }

    static auto rows_in(const std::string& csv) { return std::ranges::count(csv, '\n') - 1; }
};

}  // namespace plume
