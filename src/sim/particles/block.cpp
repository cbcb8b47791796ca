#include "sim/particles/block.h"

#include <algorithm>
#include <cassert>

#define HWY_TARGET_INCLUDE "sim/particles/block.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void compact_alive(Block& block, Column& age) {
    const std::array<Column*, 10> columns = block.columns();
    size_t kept = 0;
    for (size_t row = 0; row < block.count; row += lanes) {
        const Mask alive = hn::And(load(age, row) < load(block.life, row), active_lanes(row, block.count));
        const size_t alive_count = hn::CountTrue(float_tag, alive);
        // Storing a whole vector is safe: it only overwrites rows that have already been read.
        const auto compact = [&](const auto& permute) HWY_ATTR {
            const auto move = [&](auto tag, auto* rows)
                                  HWY_ATTR { hn::StoreU(permute(tag, hn::Load(tag, rows + row)), tag, rows + kept); };
            for (Column* column : columns) move(float_tag, column->rows.data());
            move(float_tag, age.rows.data());
            for (std::vector<Column>* group : block.optional_columns()) {
                for (Column& column : *group) move(float_tag, column.rows.data());
            }
            move(uint_tag, block.ids.data());
            move(uint_tag, block.seeds.data());
            move(uint_tag, block.first_step.data());
        };
        if (alive_count == lanes) {
            if (kept != row) compact([](auto /*tag*/, auto values) HWY_ATTR { return values; });
        } else if (alive_count > 0) {
            // One permutation serves all columns: without AVX-512, Highway 1.0 copies a table to the stack per
            // Compress.
            const Ints survivors = hn::Compress(iota(0), hn::RebindMask(int_tag, alive));
            compact([&](auto tag, auto values)
                        HWY_ATTR { return hn::TableLookupLanes(values, hn::IndicesFromVec(tag, survivors)); });
        }
        kept += alive_count;
    }
    block.count = kept;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(compact_alive);

void Block::append(const Block& other, size_t first, size_t rows) {
    assert(count + rows <= block_capacity);
    const auto to = columns();
    const auto from = other.columns();
    for (size_t index = 0; index < to.size(); ++index) {
        std::copy_n(from[index]->rows.data() + first, rows, to[index]->rows.data() + count);
    }
    for (size_t group = 0; group < optional_columns().size(); ++group) {
        std::vector<Column>& destination = *optional_columns()[group];
        const std::vector<Column>& source = *other.optional_columns()[group];
        if (count == 0 || destination.size() < source.size()) destination.resize(source.size());
        for (size_t index = 0; index < destination.size(); ++index) {
            float* end = destination[index].rows.data() + count;
            if (index < source.size()) {
                std::copy_n(source[index].rows.data() + first, rows, end);
            } else {
                std::fill_n(end, rows, 0.F);
            }
        }
    }
    std::copy_n(other.ids.data() + first, rows, ids.data() + count);
    std::copy_n(other.seeds.data() + first, rows, seeds.data() + count);
    std::copy_n(other.first_step.data() + first, rows, first_step.data() + count);
    has_runaways = has_runaways || other.has_runaways;
    count += rows;
}

void Block::remove_dead(Column& age) {
    HWY_DYNAMIC_DISPATCH(compact_alive)(*this, age);
}

}  // namespace plume
#endif
