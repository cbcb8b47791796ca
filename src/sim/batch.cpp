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
        // Storing a whole vector is safe: it only overwrites rows that have already been read.
        const auto close_up = [&](const auto& pick) HWY_ATTR {
            const auto move = [&](auto tag, auto* rows)
                                  HWY_ATTR { hn::StoreU(pick(tag, hn::Load(tag, rows + row)), tag, rows + kept); };
            for (Column* column : columns) move(float_tag, column->rows.data());
            move(float_tag, age.rows.data());
            for (std::vector<Column>* group : block.extras()) {
                for (Column& column : *group) move(float_tag, column.rows.data());
            }
            move(word_tag, block.ids.data());
            move(word_tag, block.lots.data());
            move(word_tag, block.first_step.data());
        };
        if (living == lanes) {
            if (kept != row) close_up([](auto /*tag*/, auto values) HWY_ATTR { return values; });
        } else if (living > 0) {
            // One permutation serves all columns: without AVX-512, Highway 1.0 copies a table to the stack per Compress.
            const Ints survivors = hn::Compress(hn::Iota(int_tag, 0), hn::RebindMask(int_tag, lives));
            close_up([&](auto tag, auto values)
                         HWY_ATTR { return hn::TableLookupLanes(values, hn::IndicesFromVec(tag, survivors)); });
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
    for (size_t group = 0; group < extras().size(); ++group) {
        std::vector<Column>& own = *extras()[group];
        const std::vector<Column>& others = *other.extras()[group];
        if (count == 0) own.resize(others.size());
        for (size_t index = 0; index < others.size(); ++index) {
            std::copy_n(others[index].rows.data() + first, rows, own[index].rows.data() + count);
        }
    }
    std::copy_n(other.ids.data() + first, rows, ids.data() + count);
    std::copy_n(other.lots.data() + first, rows, lots.data() + count);
    std::copy_n(other.first_step.data() + first, rows, first_step.data() + count);
    count += rows;
}

void Block::remove_dead(Column& age) {
    HWY_DYNAMIC_DISPATCH(keep_living)(*this, age);
}

}  // namespace plume
#endif
