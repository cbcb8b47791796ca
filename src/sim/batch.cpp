#include "sim/batch.h"

#include <algorithm>
#include <cassert>

#define HWY_TARGET_INCLUDE "sim/batch.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void keep_living(Block& block, Column& age) {
    const std::array<Column*, 10> columns = block.columns();
    size_t kept = 0;
    for (size_t row = 0; row < block.count; row += lanes) {
        const Mask lives = hn::And(load(age, row) < load(block.life, row), in_use(row, block.count));
        const size_t living = hn::CountTrue(float_tag, lives);
        if (kept != row || living != lanes) {
            // A whole vector is stored, but only over rows that have been read.
            const auto close_up = [&](auto tag, auto* rows) HWY_ATTR {
                hn::StoreU(hn::Compress(hn::Load(tag, rows + row), hn::RebindMask(tag, lives)), tag, rows + kept);
            };
            for (Column* column : columns) close_up(float_tag, column->rows.data());
            close_up(float_tag, age.rows.data());
            close_up(word_tag, block.ids.data());
            close_up(word_tag, block.first_step.data());
        }
        kept += living;
    }
    block.count = kept;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(keep_living);

void Block::append(const Block& other, size_t first, size_t rows) {
    assert(count + rows <= block_capacity);
    const auto to = columns();
    const auto from = other.columns();
    for (size_t index = 0; index < to.size(); ++index) {
        std::copy_n(from[index]->rows.data() + first, rows, to[index]->rows.data() + count);
    }
    std::copy_n(other.ids.data() + first, rows, ids.data() + count);
    std::copy_n(other.first_step.data() + first, rows, first_step.data() + count);
    count += rows;
}

void Block::remove_dead(Column& age) {
    HWY_DYNAMIC_DISPATCH(keep_living)(*this, age);
}

}  // namespace plume
#endif
