#include "core/simd/instruction_set.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <set>

#include "core/errors.h"

namespace plume {
namespace {

TEST(InstructionSet, EachCapChoosesOtherKernels) {
    const std::vector<std::string_view> names = instruction_sets();
    EXPECT_EQ(names.back(), "scalar");
    std::set<size_t> kernels;
    for (const std::string_view name : names) {
        cap_instruction_set(name);
        kernels.insert(hwy::GetChosenTarget().GetIndex());
        EXPECT_EQ(instruction_set(), name);
    }
    cap_instruction_set("");
    EXPECT_EQ(kernels.size(), names.size());
    EXPECT_EQ(instruction_set(), names.front());
    EXPECT_THAT([] { cap_instruction_set("mmx"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("PLUME_SIMD is \"mmx\"")));
}

}  // namespace
}  // namespace plume
