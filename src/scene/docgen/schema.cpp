#include "scene/docgen/schema.h"

#include <nlohmann/json.hpp>

#include "scene/describe.h"
#include "scene/load.h"
#include "scene/scene.h"
#include "scene/value_forms.h"
#include "scene/write.h"

namespace plume {
namespace {

using Json = nlohmann::ordered_json;

Json schema_of(const Slot& slot);

std::vector<Json> nested_schemas(const Slot& slot) {
    std::vector<Json> schemas;
    for_each_nested_slot(slot, [&](const Slot& inner) { schemas.push_back(schema_of(inner)); });
    return schemas;
}

Json type_schema(const char* type) {
    return {{"type", type}};
}

Json any_of(const std::vector<Json>& forms) {
    return forms.size() == 1 ? forms.front() : Json{{"anyOf", forms}};
}

Json number_schema(const char* type, Limits limits) {
    return {{"type", type}, {"minimum", limits.min}, {"maximum", limits.max}};
}

Json list_schema(const Json& items, size_t min_items, size_t max_items) {
    return {{"type", "array"}, {"items", items}, {"minItems", min_items}, {"maxItems", max_items}};
}

Json pattern_schema(const char* pattern) {
    return {{"type", "string"}, {"pattern", pattern}};
}

Json field_schema(const Field& field, const Json& form) {
    Json property{{"description", field.description}};
    property.update(form);
    return property;
}

Json field_schema(const Field& field) {
    // Read the default first: visiting a slot's forms changes its value.
    const Json default_value = to_json(field.slot);
    Json property = field_schema(field, schema_of(field.slot));
    if (field.presence == Presence::optional && !default_value.is_null() && !default_value.is_object())
        property["default"] = default_value;
    return property;
}

/// `type` is empty unless the object is a tagged union.
Json object_schema(std::string_view type, const Fields& fields, std::string_view default_type) {
    Json properties = Json::object();
    Json required = Json::array();
    for (const Field& field : fields) {
        const bool is_type = !type.empty() && &field == &fields.front();
        properties[std::string(field.name)] = is_type ? field_schema(field, {{"const", type}}) : field_schema(field);
        if (field.presence == Presence::required || (is_type && type != default_type)) required.push_back(field.name);
    }
    Json object{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    if (!required.empty()) object["required"] = required;
    return object;
}

struct SchemaWriter {
    Json operator()(const BoolSlot& /*slot*/) const { return type_schema("boolean"); }
    Json operator()(const IntegerSlot& slot) const { return number_schema("integer", slot.limits); }
    Json operator()(const NumberSlot& slot) const { return number_schema("number", slot.limits); }
    Json operator()(const SizeSlot& slot) const { return list_schema(number_schema("integer", slot.limits), 2, 2); }
    Json operator()(const StringSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const MeshSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const VolumeSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const ModelSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const FootageSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const ImageSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const FontSlot& /*slot*/) const { return type_schema("string"); }
    Json operator()(const JsonSlot& slot) const { return slot.is_object ? type_schema("object") : Json::object(); }
    Json operator()(const ChoiceSlot& slot) const { return any_of({{{"enum", slot.names}}, pattern_schema("^=")}); }
    Json operator()(const OptionalSlot& slot) const {
        return any_of({nested_schemas({slot}).front(), type_schema("null")});
    }

    Json operator()(const VectorSlot& slot) const {
        const Json number = number_schema("number", slot.limits);
        const Json list = list_schema(number, slot.components.size(), slot.components.size());
        return slot.accepts_scalar ? any_of({number, list}) : list;
    }

    Json operator()(const ColorSlot& /*slot*/) const {
        return any_of(
            {pattern_schema("^#([0-9a-fA-F]{3}){1,2}$"), list_schema(number_schema("number", color_limits), 3, 3)});
    }

    Json operator()(const FrameRateSlot& /*slot*/) const {
        return any_of({number_schema("number", {FrameRate::min_fps, FrameRate::max_fps, ""}),
                       pattern_schema("^[0-9]+([./][0-9]+)?$")});
    }

    Json operator()(const EitherSlot& slot) const { return any_of(nested_schemas({slot})); }

    Json operator()(const ValueSlot& slot) const {
        ValueForms forms(slot);
        std::vector<Json> schemas{schema_of(forms.constant()), schema_of(forms.curve(true))};
        if (slot.variability != Variability::over_time)
            schemas.insert(schemas.end(), {schema_of(forms.range()), schema_of(forms.pick())});
        return any_of(schemas);
    }

    Json operator()(const ListSlot& slot) const {
        const std::vector<Json> items = nested_schemas({slot});
        return list_schema(is_tuple(slot) ? Json(items) : items.front(), slot.min_items, slot.max_items);
    }

    Json operator()(const ObjectSlot& slot) const {
        const Fields current_fields = slot.fields();
        const ChoiceSlot* choice = type_choice(current_fields);
        const std::string_view default_type = choice != nullptr ? choice->names[choice->get()] : "";
        std::vector<Json> types;
        for_each_type(slot, [&](std::string_view type, const Fields& fields) {
            types.push_back(object_schema(type, fields, default_type));
        });
        return any_of(types);
    }
};

/// Lets an expression stand for a value that is not a string. Limits bind only their own type, and a pattern only
/// strings.
Json or_expression(Json schema) {
    const auto type = schema.find("type");
    if (type == schema.end() || !type->is_string() || *type == "string") return schema;
    *type = Json::array({*type, "string"});
    schema["pattern"] = "^=";
    return schema;
}

Json schema_of(const Slot& slot) {
    Json schema = std::visit(SchemaWriter{}, slot.kind);
    if (schema.contains("anyOf")) schema["anyOf"].front() = or_expression(schema["anyOf"].front());
    return std::holds_alternative<JsonSlot>(slot.kind) ? schema : or_expression(schema);
}

/// What `with` takes when an effect's `use` is this scene.
Json controls_schema(const SceneSource& source) {
    Json properties = Json::object();
    for (Parameter& parameter : summarize_scene(source).parameters) {
        const Json default_value = to_json(slot(parameter.value));
        Json property{{"description", parameter.about}, {"default", default_value}};
        if (default_value.is_number())
            property.update(or_expression(
                number_schema("number", {parameter.min.value_or(-1e12), parameter.max.value_or(1e12), ""})));
        properties[parameter.name] = property;
    }
    const Json with{{"properties", properties}, {"additionalProperties", false}};
    return {{"if", {{"properties", {{"use", {{"const", source.name}}}}}}},
            {"then", {{"properties", {{"with", with}}}}}};
}

}  // namespace

std::string scene_schema() {
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "Plume scene"},
                {"allowComments", true},  // These two are extensions that editors read.
                {"allowTrailingCommas", true}};
    Scene scene;
    schema.update(std::visit(SchemaWriter{}, slot(scene).kind));
    Parameter parameter;
    schema["properties"]["parameters"]["additionalProperties"] = std::visit(SchemaWriter{}, slot(parameter).kind);
    for (const SceneSource& source : bundled_scenes()) {
        if (source.name.starts_with(library_prefix))
            schema["properties"]["effects"]["items"]["allOf"].push_back(controls_schema(source));
    }
    return schema.dump(1) + "\n";
}

}  // namespace plume
