#include "bench/debug/instruction.hpp"
#include "editor/dap/inspection.hpp"
#include "editor/dap/memory_reference.hpp"

namespace wick::editor::dap {
namespace {

bool is_readable(const InspectionContext& context, const MemoryCursor& cursor) {
    if (!cursor.is_valid()) return false;
    const bench::Machine& machine = context.get_machine();
    const LinearAddress address = cursor.get_linear_address(machine);
    return address < machine.get_ram_end() || address >= bench::st_device_start ||
           machine.get_rom_range().contains(address);
}

bool is_writable(const InspectionContext& context, const MemoryCursor& cursor) {
    if (!is_readable(context, cursor)) return false;
    const LinearAddress address = cursor.get_linear_address(context.get_machine());
    return address >= bench::st_device_start || !context.get_machine().get_rom_range().contains(address);
}

}  // namespace

MemoryCursor get_memory_cursor(const InspectionContext& context, const Json& arguments) {
    const bench::session::Address base =
        parse_memory_reference(context.get_session(), get_string(arguments, "memoryReference"));
    return {context.get_session().get_cpu(), base.bank, base.value + get_byte_offset(arguments)};
}

Json answer_read_memory(const InspectionContext& context, const Json& arguments) {
    const MemoryCursor start = get_memory_cursor(context, arguments);
    const i64 count = get_integer(arguments, "count", 0, max_protocol_offset);
    Bytes bytes;
    MemoryCursor cursor = start;
    for (; std::ssize(bytes) < count && is_readable(context, cursor); ++cursor.address)
        bytes.push_back(context.get_machine().peek_byte(cursor.get_linear_address(context.get_machine())));

    Json body{{"address", start.format_reference()}, {"data", encode_base64(bytes)}};
    const i64 end = start.address + count, address_space_size = i64{bench::debug::get_address_mask(start.cpu)} + 1;
    MemoryCursor next_readable = cursor;
    next_readable.address = std::max<i64>(cursor.address, 0);
    while (next_readable.address < std::min(end, address_space_size) && !is_readable(context, next_readable))
        ++next_readable.address;
    const i64 unreadable_end = next_readable.address >= address_space_size ? end : std::min(end, next_readable.address);
    if (unreadable_end > cursor.address) body["unreadableBytes"] = unreadable_end - cursor.address;
    return body;
}

Json answer_write_memory(const InspectionContext& context, const Json& arguments) {
    MemoryCursor cursor = get_memory_cursor(context, arguments);
    Bytes bytes = decode_base64(get_string(arguments, "data"));
    std::size_t count = 0;
    std::vector<bench::MemoryRange> ranges;
    for (; count < bytes.size() && is_writable(context, cursor); ++cursor.address, ++count) {
        const LinearAddress address = cursor.get_linear_address(context.get_machine());
        if (ranges.empty() || ranges.back().start + ranges.back().size != address) ranges.push_back({address});
        ++ranges.back().size;
    }
    if (count < bytes.size() && !get_boolean(arguments, "allowPartial", false))
        fail_request("cannot write to {}, which is not in RAM", cursor.format_reference());
    if (count != 0) {
        const auto write_bytes = [ranges, bytes = std::move(bytes)](bench::Machine& machine) {
            auto byte = bytes.begin();
            for (const auto [start, size] : ranges) {
                for (u32 offset = 0; offset < size; ++offset) machine.poke_byte(start + offset, *byte++);
            }
        };
        context.debugger.apply_edit(write_bytes, ranges);
    }
    return {{"offset", get_byte_offset(arguments)}, {"bytesWritten", count}};
}

Json answer_screen(const InspectionContext& context, const Json& arguments) {
    const std::string source = get_string(arguments, "source", "memory");
    if (source != "memory" && source != "video")
        fail_request("'source' is '{}', but must be 'memory' or 'video'", source);
    const Picture picture =
        source == "video" ? context.debugger.get_timeline().render_last_frame() : context.get_machine().get_picture();
    return {{"png", encode_base64(encode_png(picture))},
            {"width", picture.width},
            {"height", picture.height},
            {"frame", context.get_machine().get_frame()}};
}

}  // namespace wick::editor::dap
