#include "editor/test_file_schema.hpp"

#include <nlohmann/json.hpp>

#include "bench/session/run.hpp"
#include "bench/testing/test_keys.hpp"

namespace wick::editor {
namespace {

using Schema = nlohmann::json;
using bench::testing::KeyScope;
using bench::testing::TestKey;
using bench::testing::ValueType;

Schema make_type_schema(const char* type) { return {{"type", type}}; }
Schema make_reference_schema(std::string_view name) { return {{"$ref", fmt::format("#/definitions/{}", name)}}; }
Schema make_union_schema(const std::vector<Schema>& alternatives) { return {{"anyOf", alternatives}}; }
Schema make_array_schema(const Schema& item) { return {{"type", "array"}, {"items", item}}; }
Schema make_list_schema(const Schema& item) { return make_union_schema({item, make_array_schema(item)}); }
Schema make_scalar_schema() { return {{"type", Schema::array({"string", "integer"})}}; }

/// Like `make_list_schema` for the definition `name`, but a validator then reports the wrong key, not the whole list.
Schema make_table_list_schema(std::string_view name) {
    const Schema table = make_reference_schema(name);
    return {{"items", table}, {"if", make_type_schema("array")}, {"else", table}};
}

Schema make_record_schema(const Schema& properties) {
    return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

/// The parser ignores the letter case of a choice. The enumeration is for completion, and the pattern for the rest.
Schema make_choice_schema(std::span<const std::string_view> choices) {
    std::vector<std::string> patterns;
    for (const std::string_view choice : choices) {
        std::string& pattern = patterns.emplace_back();
        for (const char character : choice) {
            pattern += is_letter(character) ? fmt::format("[{}{}]", to_lower(character), to_upper(character))
                                            : fmt::format("[{}]", character);
        }
    }
    Schema values = Schema::array();
    for (const std::string_view choice : choices) {
        values.push_back(choice);
        if (choice.find_first_not_of("0123456789") == std::string_view::npos) values.push_back(Schema::parse(choice));
    }
    return make_union_schema({Schema{{"enum", values}},
                              Schema{{"type", "string"}, {"pattern", fmt::format("^({})$", join(patterns, "|"))}}});
}

Schema make_value_schema(const TestKey& key) {
    Schema scalar = make_scalar_schema(), path{{"type", "string"}, {"minLength", 1}};
    const Schema number_table = make_reference_schema("number_table"), list_table = make_reference_schema("list_table");
    const Schema assignment{{"type", "string"}, {"pattern", "="}};
    Schema assignments = make_union_schema({number_table, make_list_schema(make_type_schema("string"))});
    switch (key.type) {
    case ValueType::boolean: return make_type_schema("boolean");
    case ValueType::text:
    case ValueType::expression: return key.choices.empty() ? make_scalar_schema() : make_choice_schema(key.choices);
    case ValueType::path: return path;
    case ValueType::text_list: return make_list_schema(scalar);
    case ValueType::assignments: return assignments;
    case ValueType::number_table: return make_list_schema(make_union_schema({number_table, assignment}));
    case ValueType::list_table: return make_list_schema(make_union_schema({list_table, assignment}));
    case ValueType::cycles: return make_union_schema({scalar, number_table});
    case ValueType::key_presses: return make_list_schema(make_union_schema({make_type_schema("string"), list_table}));
    case ValueType::ranges:
        return make_list_schema(make_union_schema({scalar, number_table, make_array_schema(scalar)}));
    case ValueType::machines: return make_list_schema(make_choice_schema(model_names));
    case ValueType::stop_reason:
        return make_choice_schema(
            std::span(bench::session::end_reason_names).first(std::to_underlying(bench::session::RunEndReason::limit)));
    case ValueType::reference_routine:
        return make_union_schema(
            {scalar, make_record_schema({{"program", path}, {"routine", scalar}, {"defines", assignments}})});
    case ValueType::steps: return make_table_list_schema("step");
    }
    std::unreachable();
}

/// Converts a key's description, which may be the help of a command-line option, to a sentence.
std::string format_key_description(std::string_view text) {
    text = text.substr(0, text.find("; may be repeated"));
    return fmt::format("{}{}.", text.starts_with("sjasmplus") ? text.front() : to_upper(text.front()), text.substr(1));
}

/// Returns the schema of a table that may have the keys that satisfy `is_allowed`.
template <typename Predicate>
Schema make_table_schema(Predicate is_allowed) {
    Schema table = make_record_schema(Schema::object());
    for (const TestKey& key : bench::testing::get_test_keys()) {
        if (!is_allowed(key)) continue;
        Schema& property = table["properties"][key.name] = make_value_schema(key);
        property["description"] = format_key_description(key.description);
        if (!key.prerequisite.empty()) table["dependencies"][key.name] = Schema::array({key.prerequisite});
    }
    return table;
}

/// TOML parses a dotted key such as `d0.w` as nested tables, so the definition `name` refers to itself.
Schema make_nested_table_schema(std::string_view name, const Schema& value) {
    return {
        {"type", "object"},
        {"additionalProperties", make_union_schema({value, make_type_schema("boolean"), make_reference_schema(name)})}};
}

}  // namespace

std::string format_test_file_schema() {
    Schema schema = make_table_schema([](const TestKey& key) { return key.scope == KeyScope::file_or_test; });
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "wick test file";
    schema["required"] = Schema::array({"test"});
    Schema& tests = schema["properties"]["test"] = make_table_list_schema("test");
    tests["description"] = "The tests, each of which starts with a [[test]] line.";
    schema["definitions"] = {
        {"test", make_table_schema([](const TestKey&) { return true; })},
        {"step", make_table_schema(
                     [](const TestKey& key) { return key.scope == KeyScope::test && key.type != ValueType::steps; })},
        {"number_table", make_nested_table_schema("number_table", make_scalar_schema())},
        {"list_table", make_nested_table_schema("list_table", make_list_schema(make_scalar_schema()))}};
    return schema.dump(2) + '\n';
}

}  // namespace wick::editor
