#include <deque>
#include <map>
#include <ranges>

#include "bench/debug/instruction.hpp"
#include "editor/dap/inspection.hpp"

namespace wick::editor::dap {
namespace {

/// Adds the protocol's members for `line`, if it is known. `source_name` is that of its Source.
void add_source_line(const InspectionContext& context, linker::object::SourceLine line, const char* source_name,
                     Json& json) {
    const Location location = context.get_session().get_symbols().get_location(line);
    if (location.line == 0) return;
    json[source_name] = context.conventions.to_json_source(location.file);
    json["line"] = context.conventions.to_client_line(location.line);
    json["column"] = context.conventions.first_column;
}

struct StackFrame {
    LinearAddress pc = 0;
    linker::object::SourceLine line;
    std::string_view name_suffix;
};

/// An instruction in a macro has a frame for its own line, and one for each macro call around it.
std::vector<StackFrame> list_stack_frames(const InspectionContext& context) {
    std::vector<StackFrame> frames;
    const LineTable& lines = context.debugger.get_line_table();
    const auto add_frames = [&](LinearAddress pc, std::string_view name_suffix, std::size_t first_level) {
        const linker::object::LineSpan* span = lines.find_resident_span(pc);
        const auto calls = span ? lines.list_macro_calls(pc) : std::vector<LineTable::MacroCall>();
        linker::object::SourceLine line = span ? span->source : linker::object::SourceLine();
        for (std::size_t level = 0; level < calls.size(); ++level) {
            if (level >= first_level) frames.push_back({pc, line, " (in a macro)"});
            line = calls[level].line;
        }
        frames.push_back({pc, line, name_suffix});
    };
    add_frames(context.get_linear_pc(), "", context.debugger.get_position().call_level);
    for (const auto& call : context.debugger.get_timeline().get_control_state().stack.calls | std::views::reverse)
        add_frames(call.site, call.is_interrupt ? " (interrupted)" : "",
                   call.is_interrupt ? lines.count_entered_calls(call.site, std::nullopt) : 0);
    return frames;
}

std::string get_routine_name(const InspectionContext& context, LinearAddress pc) {
    const bench::debug::SourceMap& map = context.get_session().get_symbols();
    const bench::debug::SourceMap* layer = map.find_resident_layer(context.get_machine(), pc);
    if (const auto* label = layer ? layer->find_preceding_label(pc) : nullptr) return label->name;
    return map.format_address(pc) + (context.get_machine().get_rom_range().contains(pc) ? " in ROM" : "");
}

/// Decodes memory into a sequence of instructions that includes the one at the address `anchor`.
class Disassembler {
public:
    Disassembler(const InspectionContext& context, MemoryCursor anchor, bool resolves_symbols)
        : context_(context),
          anchor_(anchor),
          alignment_(anchor.cpu == Cpu::z80 ? 1 : 2),
          resolves_symbols_(resolves_symbols) {
        for (const linker::object::Symbol& symbol : context.get_session().get_symbols().get_symbols()) {
            if (symbol.kind == linker::object::SymbolKind::label)
                labels_.try_emplace(to_linear_address(static_cast<u32>(symbol.value), symbol.bank), symbol.name);
        }
    }

    /// Returns the address of the instruction that is `offset` instructions from the anchor.
    i64 find_instruction(i64 offset) const {
        i64 address = anchor_.address;
        for (i64 i = 0; i < offset; ++i) address += get_size(address);
        if (offset >= 0) return address;
        // Decoding that starts earlier than necessary synchronises with the real instructions.
        constexpr i64 extra_count = 16;
        std::deque<i64> addresses;
        address += (offset - extra_count) * assembler::isa::get_max_instruction_size(anchor_.cpu);
        for (; address < anchor_.address; address += get_size(address)) addresses.push_back(address);
        return addresses[static_cast<std::size_t>(std::ssize(addresses) + offset)];
    }

    /// Returns the size of the instruction at `address`. It ends before the anchor and before a line of code.
    u32 get_size(i64 address) const {
        if (!get_cursor(address).is_valid()) return alignment_;
        const u32 size = decode_at(address).size;
        for (u32 offset = 1; offset < size; ++offset) {
            const LinearAddress inner = get_cursor(address + offset).get_linear_address(context_.get_machine());
            const auto* span = context_.debugger.get_line_table().find_resident_span(inner);
            if ((address < anchor_.address && address + offset == anchor_.address) ||
                (span && span->is_code && span->start == inner))
                return offset;
        }
        return size;
    }

    Json describe_instruction(i64 address) const {
        const MemoryCursor cursor = get_cursor(address);
        Json json{{"address", cursor.format_reference()}, {"instruction", "??"}, {"presentationHint", "invalid"}};
        if (!cursor.is_valid()) return json;
        const assembler::isa::Instruction instruction = decode_at(address);
        const u32 size = get_size(address);
        json["instructionBytes"] = to_hex(instruction.get_bytes().first(size));
        const LinearAddress linear_address = cursor.get_linear_address(context_.get_machine());
        if (const auto label = labels_.find(linear_address); label != labels_.end()) json["symbol"] = label->second;
        if (size < instruction.size) return json;

        json.erase("presentationHint");
        json["instruction"] = assembler::isa::analysis::to_source_text(
            instruction, [this](const assembler::isa::AddressField& field) { return format_address_field(field); });
        if (const auto* span = context_.debugger.get_line_table().find_resident_span(linear_address))
            add_source_line(context_, span->source, "location", json);
        return json;
    }

private:
    MemoryCursor get_cursor(i64 address) const { return {anchor_.cpu, anchor_.bank, address}; }

    /// Returns "" for the default text, which shows a branch's target as a distance.
    std::string format_address_field(const assembler::isa::AddressField& field) const {
        if (const MemoryCursor target = get_cursor(field.value); resolves_symbols_ && target.is_valid()) {
            const auto label = labels_.find(target.get_linear_address(context_.get_machine()));
            if (label != labels_.end()) return label->second;
        }
        return field.is_pc_relative ? fmt::format("${:04x}", field.value) : "";
    }

    /// The bytes are read by CPU address, because an instruction may span two banks.
    assembler::isa::Instruction decode_at(i64 address) const {
        Bytes bytes;
        for (MemoryCursor cursor = get_cursor(address);
             bytes.size() < assembler::isa::get_max_instruction_size(anchor_.cpu) && cursor.is_valid();
             ++cursor.address)
            bytes.push_back(context_.get_machine().peek_byte(cursor.get_linear_address(context_.get_machine())));
        return assembler::isa::analysis::decode(anchor_.cpu, bytes, static_cast<u32>(address));
    }

    const InspectionContext& context_;
    MemoryCursor anchor_;
    u32 alignment_;
    bool resolves_symbols_;
    std::map<LinearAddress, std::string> labels_;
};

}  // namespace

LinearAddress find_evaluation_scope(const InspectionContext& context, const Json& arguments) {
    if (arguments.contains("line") && get_object(arguments, "source").contains("path")) {
        const LineTable::FileLines& lines =
            context.debugger.get_line_table().list_file_lines(context.conventions.get_source_path(arguments));
        const auto line = lines.lower_bound(
            context.conventions.from_client_line(get_integer(arguments, "line", 0, max_protocol_integer)));
        if (line != lines.end()) return line->second.front().address;
    }
    const std::vector<StackFrame> frames = list_stack_frames(context);
    const i64 index = get_integer(arguments, "frameId", 0, max_protocol_integer, 0) - 1;
    return index >= 0 && index < std::ssize(frames) ? frames[static_cast<std::size_t>(index)].pc
                                                    : context.get_linear_pc();
}

Json answer_stack_trace(const InspectionContext& context, const Json& arguments) {
    const std::vector<StackFrame> frames = list_stack_frames(context);
    const i64 start = get_integer(arguments, "startFrame", 0, max_protocol_integer, 0);
    const i64 count = get_integer(arguments, "levels", 0, max_protocol_integer, 0);
    const bool names_line = get_boolean(get_object(arguments, "format"), "line", false);
    Json stack_frames = Json::array();
    for (i64 index = start; index < std::ssize(frames) && (count == 0 || index < start + count); ++index) {
        const auto& [pc, line, name_suffix] = frames[static_cast<std::size_t>(index)];
        Json json{{"id", index + 1},
                  {"name", get_routine_name(context, pc) + std::string(name_suffix)},
                  {"line", 0},
                  {"column", 0},
                  {"instructionPointerReference", format_memory_reference(context.get_machine(), pc)}};
        add_source_line(context, line, "source", json);
        if (names_line && json.contains("source"))
            json["name"] = fmt::format("{}, line {}", json["name"].get<std::string>(), json["line"].get<u32>());
        stack_frames.push_back(std::move(json));
    }
    return {{"stackFrames", std::move(stack_frames)}, {"totalFrames", frames.size()}};
}

Json answer_disassemble(const InspectionContext& context, const Json& arguments) {
    constexpr i64 max_count = 65'536;
    const Disassembler disassembler(context, get_memory_cursor(context, arguments),
                                    get_boolean(arguments, "resolveSymbols", false));
    const i64 count = get_integer(arguments, "instructionCount", 0, max_count);
    i64 address = disassembler.find_instruction(get_integer(arguments, "instructionOffset", -max_count, max_count, 0));
    Json instructions = Json::array();
    for (i64 i = 0; i < count; ++i, address += disassembler.get_size(address))
        instructions.push_back(disassembler.describe_instruction(address));
    return {{"instructions", std::move(instructions)}};
}

Json answer_breakpoint_locations(const InspectionContext& context, const Json& arguments) {
    const i64 first = get_integer(arguments, "line", 0, max_protocol_integer);
    const i64 last = get_integer(arguments, "endLine", 0, max_protocol_integer, first);
    const std::string path = context.conventions.get_source_path(arguments);
    Json locations = Json::array();
    for (const auto& [line, starts] : context.debugger.get_line_table().list_file_lines(path)) {
        if (const u32 client_line = context.conventions.to_client_line(line);
            client_line >= first && client_line <= last)
            locations.push_back({{"line", client_line}});
    }
    return {{"breakpoints", std::move(locations)}};
}

}  // namespace wick::editor::dap
