// Runs the commands of a linker script in order, with a location counter.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "assembler/formula.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "assembler/peers/linker_script.hpp"
#include "linker/object/extent.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/wildcard.hpp"

namespace wick::assembler::peers {
namespace {

using linker::object::Object;
using linker::object::Section;
using linker::object::SectionKind;

struct ScriptValue {
    i64 number = 0;
    bool is_address = false;  ///< it moves with the load address of a TOS program
};

struct MemoryRegion {
    i64 origin = 0, length = 0, next_address = 0;
};

class ScriptInterpreter {
public:
    explicit ScriptInterpreter(std::vector<Object>& objects) : objects_(objects) {
        for (const Object& object : objects) {
            for (const linker::object::ObjectSymbol& symbol : object.symbols) {
                if (symbol.global && symbol.kind != linker::object::SymbolKind::undefined)
                    exported_names_.insert(symbol.name);
            }
        }
    }

    ScriptLayout run(std::span<const ScriptCommand> script) {
        for (std::size_t index = 0; index < script.size(); ++index) {
            try {
                run_command(script.subspan(index));
            } catch (const Error& error) {
                throw Error(diag::invalid_linker_script, script[index].location, error.what());
            }
        }
        for (Object& object : objects_) {
            for (Section& section : object.sections) {
                if (section.placement.address) continue;
                if (section.size != 0)
                    fail(diag::invalid_linker_script, "the linker script has no pattern for section '{}' of '{}'",
                         section.name, object.name);
                section.placement.address = 0;
            }
        }
        add_symbols();
        objects_.push_back(std::move(generated_));
        return std::move(layout_);
    }

private:
    /// Runs the first of `commands`.
    void run_command(std::span<const ScriptCommand> commands) {
        using enum ScriptCommand::Kind;
        const ScriptCommand& command = commands.front();
        switch (command.kind) {
        case entry: layout_.entry = command.name; break;
        case provide:
            if (!exported_names_.contains(command.name)) symbols_[command.name] = evaluate(command.value);
            break;
        case assign:
            if (command.name == ".") return set_counter(evaluate(command.value));
            symbols_[command.name] = evaluate(command.value);
            break;
        case region: {
            const i64 origin = evaluate(command.value).number;
            regions_[command.name] = {origin, evaluate(command.second_value).number, origin};
            break;
        }
        case begin_section:
            return start_section(command, *std::ranges::find(commands, end_section, &ScriptCommand::kind));
        case add_sections: return place_sections(command);
        case end_section: return finish_section(command);
        }
    }

    MemoryRegion& get_region(std::string_view name) {
        const auto region = regions_.find(name);
        if (region == regions_.end()) fail(diag::invalid_linker_script, "the memory region '{}' is not defined", name);
        return region->second;
    }

    static u32 to_address(i64 number) {
        if (number < 0 || number > 0xFFFFFFFF)
            fail(diag::invalid_linker_script, "the address {} is out of range", number);
        return static_cast<u32>(number);
    }

    /// Inside an output section, a number is an offset from its start, and the counter cannot move back.
    void set_counter(ScriptValue value) {
        if (is_in_section_ && !value.is_address) value.number += layout_.sections.back().address;
        if (is_in_section_ && value.number < counter_)
            fail(diag::invalid_linker_script, "the location counter cannot move back from ${:X} to ${:X}", counter_,
                 value.number);
        counter_ = to_address(value.number);
    }

    void start_section(const ScriptCommand& start, const ScriptCommand& end) {
        if (!start.value.empty()) {
            counter_ = evaluate(start.value).number;
        } else if (!end.region.empty()) {
            counter_ = get_region(end.region).next_address;
        }
        const i64 load_address = !start.second_value.empty() ? evaluate(start.second_value).number
                                 : !end.load_region.empty()  ? get_region(end.load_region).next_address
                                                             : counter_;
        layout_.sections.push_back({start.name, to_address(counter_), to_address(load_address)});
        is_in_section_ = true;
        is_loaded_ = start.is_loaded;
    }

    void place_sections(const ScriptCommand& command) {
        for (Object& object : objects_) {
            if (!matches_wildcard(command.name, object.name) &&
                !matches_wildcard(command.name, Path(object.name).filename().native()))
                continue;
            for (Section& section : object.sections) {
                if (section.placement.address ||
                    std::ranges::none_of(command.patterns, [&](const std::string& pattern) {
                        return matches_wildcard(pattern, section.name);
                    }))
                    continue;
                section.placement.address = to_address(static_cast<i64>(
                    linker::object::align_up(static_cast<u64>(counter_), std::max(section.placement.alignment, 2U))));
                counter_ = to_address(i64{*section.placement.address} + section.size);
                members_.push_back(&section);
            }
        }
    }

    void reserve_in_region(const std::string& name, const ScriptSection& output, i64 start) {
        if (name.empty()) return;
        MemoryRegion& region = get_region(name);
        region.next_address = start + output.size;
        if (start < region.origin || region.next_address > region.origin + region.length) {
            fail(diag::invalid_linker_script,
                 "section '{}' (${:X}, {} bytes) does not fit in region '{}' (${:X}, {} bytes)", output.name, start,
                 output.size, name, region.origin, region.length);
        }
    }

    void finish_section(const ScriptCommand& command) {
        ScriptSection& output = layout_.sections.back();
        output.size = static_cast<u32>(counter_) - output.address;
        if (!command.value.empty()) output.fill = static_cast<u8>(evaluate(command.value).number);
        // The members form one segment, which has the kind of the first code or else data section among them.
        SectionKind kind = SectionKind::bss;
        for (const Section* member : members_) {
            if (member->size != 0 && is_loaded_) kind = std::min(kind, member->kind);
        }
        output.has_bytes = kind != SectionKind::bss;
        if (output.has_bytes && (total_size_ += output.size) > limits::output_size)
            fail(diag::invalid_linker_script, "the sections up to '{}' exceed the output size limit of {} MiB",
                 output.name, limits::output_size >> 20);
        u32 end = output.address;
        for (Section* member : std::exchange(members_, {})) {
            add_padding(end, member->placement.address.value_or(end), kind, output.fill);
            end = member->placement.address.value_or(end) + member->size;
            member->kind = kind;
            member->bytes.resize(output.has_bytes ? member->size : 0);
            if (!output.has_bytes) member->fixups.clear();
        }
        add_padding(end, static_cast<u32>(counter_), kind, output.fill);
        reserve_in_region(command.region, output, output.address);
        if (output.has_bytes) reserve_in_region(command.load_region, output, output.load_address);
        is_in_section_ = false;
    }

    void add_padding(u32 start, u32 end, SectionKind kind, u8 fill) {
        if (start == end) return;
        generated_.sections.push_back({.name = "padding",
                                       .kind = kind,
                                       .placement = {.address = start},
                                       .size = end - start,
                                       .bytes = Bytes(kind == SectionKind::bss ? 0 : end - start, fill)});
    }

    void add_symbols() {
        // An address is an offset into an empty section at 0, so that a TOS program relocates it.
        const auto base_index = static_cast<u32>(generated_.sections.size());
        generated_.sections.push_back({.name = "symbols", .placement = {.address = 0}});
        for (const auto& [name, value] : symbols_) {
            generated_.symbols.push_back(
                {.name = name,
                 .kind = value.is_address ? linker::object::SymbolKind::label : linker::object::SymbolKind::constant,
                 .section = value.is_address ? base_index : linker::object::ObjectSymbol::no_section,
                 .value = static_cast<i32>(value.number),
                 .global = true});
        }
    }

    ScriptValue call_function(std::string_view function, std::string_view argument, int depth) {
        if (function == "ORIGIN") return {get_region(argument).origin};
        if (function == "LENGTH") return {get_region(argument).length};
        if (function == "ALIGN") {
            const i64 alignment = evaluate(argument, depth + 1).number;
            if (alignment < 1 || alignment > 0xFFFFFFFF)
                fail(diag::invalid_linker_script, "the alignment {} is out of range", alignment);
            return {(counter_ + alignment - 1) / alignment * alignment, true};
        }
        if (function != "ADDR" && function != "LOADADDR" && function != "SIZEOF")
            fail(diag::invalid_linker_script,
                 "unknown function '{}'; the functions are ADDR, ALIGN, LENGTH, LOADADDR, ORIGIN and SIZEOF", function);
        const auto section = std::ranges::find(layout_.sections, argument, &ScriptSection::name);
        if (section == layout_.sections.end() ||
            (function == "SIZEOF" && is_in_section_ && &*section == &layout_.sections.back()))
            fail(diag::invalid_linker_script, "{} requires a section that precedes it, not '{}'", function, argument);
        return function == "SIZEOF" ? ScriptValue{section->size}
                                    : ScriptValue{function == "ADDR" ? section->address : section->load_address, true};
    }

    /// Evaluates the name or call at the start of `text`, and removes it.
    ScriptValue take_term(std::string_view& text, int depth) {
        const std::string_view word = text.substr(0, text.find_first_of(term_delimiters));
        text = trim(text.substr(word.size()));
        if (text.starts_with('(')) {
            std::size_t size = 1;
            for (int nesting = 1; nesting != 0 && size < text.size(); ++size)
                nesting += text[size] == '(' ? 1 : text[size] == ')' ? -1 : 0;
            const std::string_view argument = trim(text.substr(1, size - 2));
            text.remove_prefix(size);
            return call_function(word, argument, depth);
        }
        if (word == ".") return {counter_, true};
        const auto symbol = symbols_.find(word);
        if (symbol == symbols_.end())
            fail(diag::invalid_linker_script, "the script does not define '{}' before this line", word);
        return symbol->second;
    }

    /// Replaces each name and call in `expression` with a variable, and evaluates the rest as a Formula.
    ScriptValue evaluate(std::string_view expression, int depth = 0) {
        if (depth > limits::expression_depth)
            fail(diag::invalid_linker_script, "the expression exceeds the depth limit of {}", limits::expression_depth);
        std::string one_line(expression), formula_text;
        std::ranges::replace_if(one_line, [](char c) { return static_cast<u8>(c) < ' '; }, ' ');
        std::vector<i64> values, moved_values;
        std::map<std::string, i64, std::less<>> indexes;
        for (std::string_view text = one_line; !text.empty();) {
            const std::size_t word_size = std::min(text.find_first_of(term_delimiters), text.size());
            if (word_size != 0 && !is_digit(text.front()) && text.front() != '$') {
                formula_text +=
                    indexes.emplace(fmt::format("v{}", values.size()), std::ssize(values)).first->first + ' ';
                const ScriptValue value = take_term(text, depth);
                values.push_back(value.number);
                moved_values.push_back(value.number + (value.is_address ? trial_load_address : 0));
                continue;
            }
            const std::string_view token = text.substr(0, std::max<std::size_t>(word_size, 1));
            const char suffix = to_lower(token.back());
            formula_text += suffix == 'k' || suffix == 'm'
                                ? fmt::format("({}<<{})", token.substr(0, token.size() - 1), suffix == 'k' ? 10 : 20)
                                : std::string(token);
            text.remove_prefix(token.size());
        }
        const Formula formula(formula_text, [&](std::string_view name) {
            const auto index = indexes.find(name);
            return index == indexes.end() ? std::nullopt : std::optional(Formula::Binding{index->second, true});
        });
        const i64 number = formula.evaluate(values);
        if (number < -i64{0x80000000} || number > i64{1} << 32)
            fail(diag::invalid_linker_script, "the value {} does not fit in 32 bits", number);
        return {number, formula.evaluate(moved_values) != number};
    }

    static constexpr std::string_view term_delimiters = " ()+-*/%&|^~!<>=,?:";
    static constexpr i64 trial_load_address = 1 << 28;

    std::vector<Object>& objects_;
    Object generated_{.name = "the linker script", .cpu = Cpu::m68000};
    ScriptLayout layout_;
    std::set<std::string> exported_names_;
    std::map<std::string, ScriptValue, std::less<>> symbols_;
    std::map<std::string, MemoryRegion, std::less<>> regions_;
    std::vector<Section*> members_;  ///< the input sections of the current output section
    i64 counter_ = 0;
    u64 total_size_ = 0;  ///< of the output sections that have bytes
    bool is_in_section_ = false;
    bool is_loaded_ = true;
};

}  // namespace

ScriptLayout apply_linker_script(std::span<const ScriptCommand> script, std::vector<Object>& objects) {
    return ScriptInterpreter(objects).run(script);
}

}  // namespace wick::assembler::peers
