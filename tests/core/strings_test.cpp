#include "core/strings.h"

#include <gtest/gtest.h>

#include <vector>

namespace plume {
namespace {

TEST(Strings, ListAnyNumberOfItemsAsProse) {
    using Items = std::vector<std::string>;
    EXPECT_EQ(prose_list(Items{}, "and"), "");
    EXPECT_EQ(prose_list(Items{"a"}, "and"), "a");
    EXPECT_EQ(prose_list(Items{"a", "b"}, "or"), "a or b");
    EXPECT_EQ(prose_list(Items{"a", "b", "c, d"}, "and"), "a, b and c, d");
}

TEST(Strings, ChangeTheCaseOfAsciiLettersOnly) {
    EXPECT_EQ(lower_case("@AZ[.PNG É"), "@az[.png É");
    EXPECT_EQ(upper_case("`az{é"), "`AZ{é");
}

TEST(Strings, DropOnlyLeadingByteOrderMarks) {
    EXPECT_EQ(without_byte_order_mark("\ufeff\ufeffx\ufeff"), "x\ufeff");
}

}  // namespace
}  // namespace plume
