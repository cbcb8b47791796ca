#include "splat/sprite/sprite_state.h"

#include <bit>
#include <cstring>

#include "splat/sprite/sheet_filter.h"

namespace plume {

namespace {

void append_vector(std::vector<uint32_t>& table, const glm::vec3& vector) {
    for (int axis = 0; axis < 3; ++axis) table.push_back(std::bit_cast<uint32_t>(vector[axis]));
}

void append_value_record(std::vector<uint32_t>& table, const ValueEvaluator::Form& form, int input_column) {
    table.insert(table.end(), {static_cast<uint32_t>(form.pieces.size()), static_cast<uint32_t>(form.picks.size()),
                               static_cast<uint32_t>(input_column)});
    append_vector(table, form.min);
    append_vector(table, form.max);
    for (const uint64_t key : form.keys)
        table.insert(table.end(), {static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32U)});
    for (const ColumnSpline::Piece& piece : form.pieces) {
        table.push_back(std::bit_cast<uint32_t>(piece.start));
        for (const glm::vec3& coefficient : piece.coefficients) append_vector(table, coefficient);
    }
    for (const Vec3& pick : form.picks) append_vector(table, pick);
}

}  // namespace

SpriteStateWriter::SpriteStateWriter(const Parts& parts) : parts_(parts) {
    const Appearance& look = parts.appearance;
    values_ = {&look.size_, &look.color_, &look.alpha_, look.temperature_ ? &*look.temperature_ : nullptr,
               nullptr,     &parts.angle, &parts.spin,  &parts.stretch};
    input_columns_.fill(-1);
    for (size_t index = 0; index < values_.size(); ++index) {
        if (values_[index] == nullptr) continue;
        const ValueEvaluator::Form form = values_[index]->form(RandomKey(0));
        if (form.pieces.empty() || form.over == CurveInput::time) continue;
        // An input from the position depends on the curve's own frame.
        const auto reads_the_same = [&](const ValueEvaluator* other) {
            return !is_positional(form.over) && other->form(RandomKey(0)).over == form.over;
        };
        const auto shared = std::ranges::find_if(input_readers_, reads_the_same);
        input_columns_[index] = SpriteState::fixed_count + static_cast<int>(shared - input_readers_.begin());
        if (shared == input_readers_.end()) input_readers_.push_back(values_[index]);
    }
    state_.style = &parts.style;
    state_.texture = &parts.texture;
    state_.is_sized_in_pixels = parts.is_sized_in_pixels;
    state_.is_emissive = look.is_emissive();
    state_.detail_scale = look.detail_scale_;
    state_.palette = look.palette_.value_or(glm::mat3(1));
}

void SpriteStateWriter::write_table(RandomKey key) {
    std::vector<uint32_t>& table = state_.table;
    table.assign(values_.size() + 1, 0);
    for (size_t index = 0; index < values_.size(); ++index) {
        table[index] = static_cast<uint32_t>(table.size());
        if (values_[index] != nullptr) append_value_record(table, values_[index]->form(key), input_columns_[index]);
        if (static_cast<SpriteValue>(index) == SpriteValue::blackbody && parts_.appearance.blackbody_)
            append_value_record(table, {.pieces = parts_.appearance.blackbody_->fit().pieces()}, -1);
    }
    table[values_.size()] = static_cast<uint32_t>(table.size());
    table.insert(table.end(), parts_.texture.images.begin(), parts_.texture.images.end());
    state_.cell_key = (key / "cell").bits();
}

void SpriteStateWriter::begin(const Simulation::EmitterRange& range, size_t first_row, double half_shutter) {
    range_ = range;
    half_shutter_ = static_cast<float>(half_shutter);
    has_inherited_ = false;
    state_.first_row = first_row;
    state_.rows = range.rows;
    int next = SpriteState::fixed_count + static_cast<int>(input_readers_.size());
    const auto add_columns = [&](bool is_needed, int count) {
        return is_needed ? std::exchange(next, next + count) : -1;
    };
    state_.velocity = add_columns(half_shutter > 0 || parts_.style.stretch, 3);
    state_.shutter = add_columns(half_shutter > 0, 2);
    state_.sheet = add_columns(parts_.sheet_filter != nullptr, 1);
    state_.inherited = add_columns(true, Inherited::scale + 1);  // last, so that `finish` can drop them
    state_.column_count = next;
    grow_discarding(state_.columns, next * range.rows);
}

void SpriteStateWriter::write(const Simulation& simulation, const Simulation::Chunk& chunk) {
    const ParticleBatch& batch = chunk.batch;
    const Block& block = batch.block;
    const auto words_of = [&](int column) {
        return state_.columns.data() + column * state_.rows + (chunk.first_row - range_.first_row);
    };
    const auto put = [&](int column, const Column& values) {
        if (values.is_uniform()) {
            std::fill_n(words_of(column), block.count, std::bit_cast<uint32_t>(values[0]));
        } else {
            std::memcpy(words_of(column), values.rows.data(), block.count * sizeof(float));
        }
    };
    if (chunk.index == range_.first_chunk) {
        write_table(batch.key);
        state_.time = static_cast<float>(batch.time);
    }
    std::fill(words_of(SpriteState::life) + block.count, words_of(SpriteState::life) + chunk.rows,
              std::bit_cast<uint32_t>(-1.F));
    if (block.count == 0) return;

    for (int axis = 0; axis < 3; ++axis) put(SpriteState::x + axis, block.position[axis]);
    put(SpriteState::age, batch.age);
    put(SpriteState::life, block.life);
    std::copy_n(block.seeds.begin(), block.count, words_of(SpriteState::seed));
    Column first, second;
    for (int column = SpriteState::fixed_count; const ValueEvaluator* reader : input_readers_) {
        reader->read_curve_input(batch, first);
        put(column++, first);
    }
    for (int axis = 0; axis < 3 && state_.velocity >= 0; ++axis) put(state_.velocity + axis, block.velocity[axis]);
    if (state_.shutter >= 0) {
        first.fill(half_shutter_);
        second.fill(half_shutter_);
        simulation.clip_flight(chunk.emitter, batch, first, second);
        put(state_.shutter, first);
        put(state_.shutter + 1, second);
    }
    if (state_.sheet >= 0) {
        parts_.sheet_filter->measure(block, first);
        put(state_.sheet, first);
    }
    if (block.inherited.empty()) return;
    has_inherited_.store(true, std::memory_order_relaxed);
    for (int index = 0; index <= static_cast<int>(Inherited::scale); ++index)
        put(state_.inherited + index, block.inherited[index]);
}

const SpriteState& SpriteStateWriter::finish() {
    if (!has_inherited_) state_.column_count = std::exchange(state_.inherited, -1);
    return state_;
}

}  // namespace plume
