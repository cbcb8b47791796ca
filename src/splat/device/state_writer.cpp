#include "splat/device/state_writer.h"

#include <cstring>

namespace plume {

namespace {

void append_vector(std::vector<uint32_t>& table, const glm::vec3& vector) {
    for (int axis = 0; axis < 3; ++axis) table.push_back(std::bit_cast<uint32_t>(vector[axis]));
}

void append_value_record(std::vector<uint32_t>& table, const ValueEvaluator::Form& form, int input) {
    table.insert(table.end(), {static_cast<uint32_t>(form.pieces.size()), static_cast<uint32_t>(form.picks.size()),
                               static_cast<uint32_t>(input)});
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

int component_count(ParticleAttribute attribute) {
    using enum ParticleAttribute;
    constexpr std::array vectors{velocity, across, down, position, lit_position, to_open, to_close};
    return attribute == inherited ? Inherited::scale + 1 : std::ranges::count(vectors, attribute) > 0 ? 3 : 1;
}

constexpr size_t index_of(auto enumerator) {
    return static_cast<size_t>(enumerator);
}

}  // namespace

uint32_t* StateWriter::Rows::words_of(size_t column) const {
    return writer_.state_.columns.data() + column * writer_.state_.rows + first_;
}

void StateWriter::Rows::put_column(size_t column, const Column& values) const {
    if (values.is_uniform()) {
        std::fill_n(words_of(column), count_, std::bit_cast<uint32_t>(values[0]));
    } else {
        std::memcpy(words_of(column), values.rows.data(), count_ * sizeof(float));
    }
}

void StateWriter::Rows::put(ParticleAttribute attribute, const Column& values, size_t vertex) const {
    if (const int first = writer_.first_columns_[index_of(attribute)]; first >= 0) put_column(first + vertex, values);
}

void StateWriter::Rows::put(ParticleAttribute attribute, const Column3& vectors, size_t vertex) const {
    const int first = writer_.first_columns_[index_of(attribute)];
    for (int axis = 0; axis < 3 && first >= 0; ++axis) put_column(first + 3 * vertex + axis, vectors[axis]);
}

void StateWriter::Rows::put_curve_inputs(CurveSite site, const ParticleBatch& batch, size_t vertex) const {
    Column xs;
    for (const CurveInputColumn& input : writer_.inputs_) {
        if (input.site != site) continue;
        input.reader->read_curve_input(batch, xs);
        put_column(input.column + vertex, xs);
    }
}

StateWriter::StateWriter(ParticleState state, size_t vertex_count, const Appearance& appearance, CurveSite site)
    : state_(std::move(state)), vertex_count_(static_cast<int>(vertex_count)), appearance_(appearance) {
    state_.is_emissive = appearance.is_emissive();
    state_.detail_scale = appearance.detail_scale_;
    state_.palette = appearance.palette_.value_or(glm::mat3(1));

    declare(LookValue::size, appearance.size_, site);
    declare(LookValue::color, appearance.color_, site);
    declare(LookValue::alpha, appearance.alpha_, site);
    if (appearance.temperature_) declare(LookValue::temperature, *appearance.temperature_, site);
    using enum ParticleAttribute;
    for (const ParticleAttribute attribute : {age, life, seed, position}) declare(attribute);
}

void StateWriter::declare(LookValue name, const ValueEvaluator& value, CurveSite site) {
    DeclaredValue& declared = values_[index_of(name)];
    declared.value = &value;
    const ValueEvaluator::Form form = value.form(key_);
    if (form.pieces.empty() || form.over == CurveInput::time) return;

    // An input from the position depends on the curve's own frame.
    const auto is_the_same = [&](const CurveInputColumn& other) {
        return other.site == site && !is_positional(form.over) && other.reader->form(key_).over == form.over;
    };
    const auto shared = std::ranges::find_if(inputs_, is_the_same);
    declared.input = shared - inputs_.begin();
    if (shared != inputs_.end()) return;
    inputs_.push_back({&value, site, input_column_count_});
    input_column_count_ += site == CurveSite::particle ? 1 : vertex_count_;
}

void StateWriter::begin(const Simulation::EmitterRange& range, size_t first_splat, bool is_blurred) {
    range_ = range;
    has_inherited_ = false;
    state_.first_splat = first_splat;
    state_.rows = range.rows;
    state_.column_count = input_column_count_;
    first_columns_.fill(-1);

    const auto add_columns = [this](ParticleAttribute attribute) {
        first_columns_[index_of(attribute)] = state_.column_count;
        state_.column_count +=
            component_count(attribute) * (attribute >= ParticleAttribute::position ? vertex_count_ : 1);
    };
    for (const auto& [attribute, needs_blur] : declared_) {
        if (is_blurred || !needs_blur) add_columns(attribute);
    }
    add_columns(ParticleAttribute::inherited);  // last, so that `finish` can drop them
    grow_discarding(state_.columns, state_.column_count * range.rows);
}

StateWriter::Rows StateWriter::open(const Simulation::Chunk& chunk) {
    const ParticleBatch& batch = chunk.batch;
    const Block& block = batch.block;
    const Rows rows(*this, chunk.first_row - range_.first_row, block.count);
    if (chunk.index == range_.first_chunk) {
        key_ = batch.key;
        state_.time = static_cast<float>(batch.time);
    }
    uint32_t* const lives = rows.words_of(first_columns_[index_of(ParticleAttribute::life)]);
    std::fill(lives + block.count, lives + chunk.rows, std::bit_cast<uint32_t>(-1.F));
    if (block.count == 0) return rows;

    rows.put(ParticleAttribute::age, batch.age);
    rows.put(ParticleAttribute::life, block.life);
    std::copy_n(block.seeds.begin(), block.count, rows.words_of(first_columns_[index_of(ParticleAttribute::seed)]));
    rows.put_curve_inputs(CurveSite::particle, batch, 0);
    if (block.inherited.empty()) return rows;

    has_inherited_.store(true, std::memory_order_relaxed);
    for (size_t index = 0; index <= Inherited::scale; ++index)
        rows.put_column(first_columns_[index_of(ParticleAttribute::inherited)] + index, block.inherited[index]);
    return rows;
}

void StateWriter::write_table() {
    std::vector<uint32_t>& table = state_.table;
    table.assign(values_.size() + 1, 0);
    table.insert(table.end(), first_columns_.begin(), first_columns_.end());
    for (size_t index = 0; const auto& [value, input] : values_) {
        table[index] = static_cast<uint32_t>(table.size());
        if (value != nullptr) {
            const int column =
                input ? 2 * inputs_[*input].column + (inputs_[*input].site == CurveSite::particle ? 0 : 1) : -1;
            append_value_record(table, value->form(key_), column);
        }
        if (index++ == index_of(LookValue::blackbody) && appearance_.blackbody_)
            append_value_record(table, {.pieces = appearance_.blackbody_->fit().pieces()}, -1);
    }

    table[values_.size()] = static_cast<uint32_t>(table.size());
    if (const auto* style = std::get_if<SpriteStyle>(&state_.style))
        table.insert(table.end(), style->texture.images.begin(), style->texture.images.end());
}

const ParticleState& StateWriter::finish() {
    if (!has_inherited_)
        state_.column_count = std::exchange(first_columns_[index_of(ParticleAttribute::inherited)], -1);
    write_table();
    state_.cell_key = (key_ / "cell").bits();
    return state_;
}

}  // namespace plume
