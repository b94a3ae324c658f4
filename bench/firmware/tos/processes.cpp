// Loads, starts and terminates TOS programs.
#include "bench/firmware/tos/call_costs.hpp"
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"
#include "linker/formats/prg.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u32 initial_stack_size = 8;
constexpr std::size_t max_command_line_length = 125;
/// Limits Pexec nesting, because each level keeps an exception frame on the supervisor stack.
constexpr std::size_t max_process_count = 64;
constexpr u32 fast_load_flag = 1;
/// The other stack pointer, SR, the PC, D1 to D7 and A0 to A2, which GEMDOS saves on the caller's stack.
constexpr u32 call_frame_size = 50;

namespace field {
constexpr u32 memory_start = 0x00;
constexpr u32 memory_end = 0x04;
/// An address and a size for each of the text, data and bss sections.
constexpr u32 sections = 0x08;
constexpr u32 parent = 0x24;
constexpr u32 environment = 0x2C;
/// D0 and A3 to A6, and then the address of the other saved registers.
constexpr u32 saved_registers = 0x68;
constexpr u32 saved_stack = 0x7C;
constexpr u32 command_line = 0x80;
}  // namespace field

constexpr u32 get_section_field_offset(linker::object::SectionKind kind) {
    return field::sections + 8 * static_cast<u32>(kind);
}

/// Loads the program file at `path`. Returns its basepage address or an error code.
i32 load_file(Tos& tos, Guest& guest, std::string_view path, std::string_view command_line, u32 environment) {
    tos.disk.mount_file_system(tos.files);
    const auto file = tos.files.load_file(path);
    if (const i32* code = std::get_if<i32>(&file)) return *code;
    constexpr Cycles header_cycles = 100'000;
    guest.used_cycles +=
        header_cycles + get_transfer_cycles(0, static_cast<u32>(std::get<ByteView>(file).size()), false);
    const linker::object::Program program = linker::formats::read_prg(std::get<ByteView>(file));
    const std::optional<u32> basepage = load_program(tos, guest, program, command_line, environment);
    return basepage ? static_cast<i32>(*basepage) : error::ensmem;
}

}  // namespace

u32 get_required_memory(const linker::object::Program& program) {
    u64 end = 0;
    for (const linker::object::Segment& segment : program.segments)
        end = std::max(end, u64{segment.address} + segment.size);
    return static_cast<u32>(std::min<u64>(basepage_size + end + initial_stack_size, ~u32{0}));
}

std::optional<u32> create_process(Tos& tos, Guest& guest, u32 min_size, std::string_view command_line,
                                  u32 environment) {
    const u32 size = tos.heap.get_largest_free_size();
    const std::optional<u32> basepage =
        size >= min_size ? tos.heap.allocate_block(size, tos.get_basepage()) : std::nullopt;
    if (!basepage) return std::nullopt;
    guest.clear_block(*basepage, basepage_size);
    guest.write_long(*basepage + field::memory_start, *basepage);
    guest.write_long(*basepage + field::memory_end, *basepage + size);
    guest.write_long(*basepage + basepage_transfer_area, *basepage + field::command_line);
    guest.write_long(*basepage + field::parent, tos.get_basepage());
    guest.write_long(*basepage + field::environment, environment);
    write_command_line(guest, *basepage, command_line);
    return basepage;
}

void write_command_line(Guest& guest, u32 basepage, std::string_view command_line) {
    command_line = command_line.substr(0, max_command_line_length);
    guest.write_byte(basepage + field::command_line, static_cast<u32>(command_line.size()));
    guest.write_string(basepage + field::command_line + 1, command_line);
}

void save_caller_registers(const Tos& tos, SystemCall& call) {
    cpu::m68k::State& cpu = call.get_cpu();
    const bool is_supervisor = call.is_from_supervisor_mode();
    const u32 address = call.get_argument_address() - call_frame_size;
    Bytes frame;
    append_be(frame, is_supervisor ? cpu.get_usp() : cpu.get_sp() + 6, 4);
    append(frame, call.read_block(cpu.get_sp(), 6));
    for (u32 index = 1; index <= 10; ++index) append_be(frame, cpu.registers[index], 4);
    // The exception frame of a supervisor-mode caller stays in the last 6 bytes.
    call.write_block(address, ByteView(frame).first(call_frame_size - (is_supervisor ? 6 : 0)));

    Bytes fields;
    for (const u32 index : {0, 11, 12, 13, 14}) append_be(fields, cpu.registers[index], 4);
    append_be(fields, address, 4);
    call.write_block(tos.get_basepage() + field::saved_registers, fields);
}

void create_root_process(Tos& tos, Guest& guest) {
    constexpr u32 pexec = 0x4B;
    constexpr u32 arguments = sysvar::root_call_frame + call_frame_size;
    constexpr u32 name = arguments + 16;
    tos.processes = {{sysvar::root_basepage}};
    guest.write_long(sysvar::running_process, sysvar::root_basepage);
    guest.write_long(sysvar::root_basepage + field::memory_start, sysvar::root_basepage);
    guest.write_long(sysvar::root_basepage + basepage_transfer_area, sysvar::root_basepage + field::command_line);
    guest.write_long(sysvar::root_basepage + field::environment, sysvar::environment);
    guest.write_long(sysvar::root_basepage + field::saved_stack, sysvar::root_call_frame);
    guest.write_word(arguments, pexec);
    guest.write_long(arguments + 4, name);
    guest.write_long(arguments + 8, sysvar::root_basepage + field::command_line);
    guest.write_long(arguments + 12, sysvar::environment);
    guest.write_string(name, "PROGRAM.PRG");
}

std::array<MemoryRange, 2> get_process_ranges(Guest& guest, u32 basepage) {
    const u32 bss_field = basepage + get_section_field_offset(linker::object::SectionKind::bss);
    return {{{basepage, guest.read_long(bss_field) + guest.read_long(bss_field + 4) - basepage},
             {guest.get_cpu().get_usp(), initial_stack_size}}};
}

std::optional<u32> load_program(Tos& tos, Guest& guest, const linker::object::Program& program,
                                std::string_view command_line, u32 environment) {
    const std::optional<u32> basepage =
        create_process(tos, guest, get_required_memory(program), command_line, environment);
    // RAM is still zero for the first program. Clearing it would take longer than most tests run.
    if (basepage) place_program(guest, program, *basepage, std::exchange(tos.memory_is_used, true));
    return basepage;
}

void place_program(Guest& guest, const linker::object::Program& program, u32 basepage, bool is_memory_dirty) {
    const u32 text = basepage + basepage_size;
    u32 end = text;
    for (const linker::object::SectionKind kind :
         {linker::object::SectionKind::code, linker::object::SectionKind::data, linker::object::SectionKind::bss}) {
        const auto segment = std::ranges::find(program.segments, kind, &linker::object::Segment::kind);
        const bool is_present = segment != program.segments.end();
        const u32 start = is_present ? text + segment->address : end;
        end = start + (is_present ? segment->size : 0);
        if (is_present) guest.write_block(start, segment->bytes);
        guest.write_long(basepage + get_section_field_offset(kind), start);
        guest.write_long(basepage + get_section_field_offset(kind) + 4, end - start);
    }
    for (const u32 offset : program.relocations) guest.write_long(text + offset, guest.read_long(text + offset) + text);

    if (is_memory_dirty) {
        const u32 bss = guest.read_long(basepage + get_section_field_offset(linker::object::SectionKind::bss));
        const bool is_fast_load = (program.tos_flags & fast_load_flag) != 0;
        guest.clear_block(bss, (is_fast_load ? end : guest.read_long(basepage + field::memory_end)) - bss);
    }
}

void start_process(Tos& tos, Guest& guest, const Process& process) {
    const u32 basepage = process.basepage;
    tos.heap.set_owner(basepage, basepage);
    tos.processes.push_back(process);
    tos.processes.back().save_area = guest.read_long(sysvar::savptr);
    guest.write_long(sysvar::running_process, basepage);

    cpu::m68k::State& cpu = guest.get_cpu();
    const u32 stack = guest.read_long(basepage + field::memory_end) - initial_stack_size;
    guest.write_long(stack, 0);
    guest.write_long(stack + 4, basepage);
    cpu.set_sr(0x0300);
    cpu.registers = {};
    cpu.get_address_register(4) =
        guest.read_long(basepage + get_section_field_offset(linker::object::SectionKind::bss));
    cpu.get_address_register(5) =
        guest.read_long(basepage + get_section_field_offset(linker::object::SectionKind::data));
    cpu.get_address_register(6) = cpu.get_sp() = stack;
    guest.get_board().set_pc(guest.read_long(basepage + get_section_field_offset(linker::object::SectionKind::code)));
}

void start_next_program(Tos& tos, Guest& guest) {
    if (tos.auto_programs.empty()) {
        tos.has_exited = true;
        return;
    }
    const std::string path = tos.auto_programs.back();
    tos.auto_programs.pop_back();
    i32 basepage = 0;
    try {
        basepage = load_file(tos, guest, path, "", sysvar::environment);
    } catch (const Error& error) {
        guest.throw_crash(fmt::format("cannot load {}: {}", path, error.what()));
    }
    if (basepage < 0) {
        guest.throw_crash(fmt::format(
            "cannot load {}: {}", path,
            basepage == error::ensmem ? "the program does not fit in free memory" : "the file no longer exists"));
    }
    guest.get_cpu().get_ssp() = sysvar::supervisor_stack;
    guest.write_long(sysvar::savptr, sysvar::save_area_end);
    start_process(tos, guest, {static_cast<u32>(basepage)});
}

CallResult handle_pexec(Tos& tos, SystemCall& call) {
    enum Mode : u16 { load_and_go = 0, load = 3, go = 4, basepage_only = 5, go_and_free = 6 };
    const u16 mode = call.read_word_argument();
    const u32 name = call.read_long_argument();
    const u32 command_tail = call.read_long_argument();
    if (tos.processes.size() > max_process_count) return error::ensmem;
    if (mode == go || mode == go_and_free) {
        start_process(tos, call, {command_tail, call.get_cpu()});
        // In mode 4, the parent keeps ownership of the memory.
        if (mode == go) tos.heap.set_owner(command_tail, tos.processes.end()[-2].basepage);
        return std::nullopt;
    }
    if (mode != load_and_go && mode != load && mode != basepage_only) return error::einvfn;

    u32 environment = call.read_long_argument();
    if (environment == 0) environment = sysvar::environment;
    // TOS copies the command line up to a NUL, and ignores the length in its first byte.
    const std::string command_line = call.read_byte(command_tail) == 0 ? "" : call.read_string(command_tail + 1);
    if (mode == basepage_only)
        return create_process(tos, call, basepage_size, command_line, environment).value_or(error::ensmem);
    i32 basepage = 0;
    try {
        basepage = load_file(tos, call, call.read_string(name), command_line, environment);
    } catch (const Error&) {
        return error::eplfmt;
    }
    if (basepage < 0 || mode == load) return basepage;
    start_process(tos, call, {static_cast<u32>(basepage), call.get_cpu(), call.used_cycles});
    return std::nullopt;
}

CallResult terminate_process(Tos& tos, SystemCall& call, i32 code, std::optional<u32> resident_size) {
    // A program with a fixed address is not a process, and may have overwritten the vector.
    if (!tos.started_as_supervisor && call.read_long(sysvar::etv_term) != Rom::get_instance().return_from_routine &&
        (call.get_cpu().get_pc() & st::address_mask) == Rom::get_instance().gemdos &&
        !std::exchange(tos.processes.back().is_terminating, true)) {
        call.get_board().set_pc(Rom::get_instance().call_termination_handler);
        return std::nullopt;
    }
    const Process process = tos.processes.back();
    tos.files.close_process_handles(process.basepage);
    if (resident_size) {
        if (*resident_size < tos.heap.get_block_size(process.basepage))
            tos.heap.shrink_block(process.basepage, std::max(*resident_size, basepage_size));
        tos.heap.make_blocks_resident(process.basepage);
    } else {
        tos.heap.free_process_blocks(process.basepage);
    }
    if (tos.processes.size() > 1) tos.processes.pop_back();
    call.write_long(sysvar::running_process, tos.get_basepage());
    if (!process.parent) {
        tos.exit_code = code;
        start_next_program(tos, call);
        return std::nullopt;
    }
    call.write_long(sysvar::savptr, process.save_area);
    call.used_cycles += process.loading_cycles;
    call.get_cpu().registers = process.parent->registers;
    call.get_cpu().inactive_sp = process.parent->inactive_sp;
    return code;
}

}  // namespace wick::bench::firmware::tos
