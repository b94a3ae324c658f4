// Reads Intel's Hexadecimal Object File Format. Each line is ':' and hexadecimal bytes: the data size, a 16-bit
// address, the record type, the data, and a checksum that makes the sum of all the bytes 0.
#include "linker/formats/intel_hex.hpp"

#include <algorithm>
#include <numeric>

#include "linker/formats/diagnostic_ids.hpp"
#include "support/byte_order_mark.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {
namespace {

enum class HexRecordType : u8 { data, end_of_file, segment_base, segment_start, linear_base, linear_start };

class IntelHexReader {
public:
    IntelHexReader(Cpu cpu, const Path& path) : program_{.cpu = cpu}, location_{path.string()} {}

    object::Program read_program(std::string_view text) && {
        for (std::string_view line : split(strip_byte_order_mark(text), '\n')) {
            ++location_.line;
            if (line.ends_with('\r')) line.remove_suffix(1);
            if (!trim(line).empty() && !read_record(parse_record_bytes(trim(line)))) return finish_program();
        }
        fail_at_record("the file has no end-of-file record, so it is incomplete");
    }

private:
    static constexpr std::size_t header_size = 4;

    [[noreturn]] void fail_at_record(const std::string& message) const {
        throw Error(diag::invalid_intel_hex, location_, message);
    }

    Bytes parse_record_bytes(std::string_view line) const {
        const std::optional<Bytes> bytes = line.starts_with(':') ? from_hex(line.substr(1)) : std::nullopt;
        if (!bytes || bytes->size() <= header_size)
            fail_at_record("expected a record: ':' followed by at least five pairs of hexadecimal digits");
        if (const std::size_t size = bytes->size() - header_size - 1; size != bytes->front())
            fail_at_record(fmt::format("the record declares {} data bytes, but has {}", bytes->front(), size));
        if (const auto sum = static_cast<u8>(std::accumulate(bytes->begin(), bytes->end(), 0)); sum != 0)
            fail_at_record(fmt::format("the checksum is ${:02X}, expected ${:02X}", bytes->back(),
                                       static_cast<u8>(bytes->back() - sum)));
        return *bytes;
    }

    /// Returns false for the last record.
    bool read_record(const Bytes& record) {
        const ByteView data = ByteView(record).subspan(header_size, record.front());
        const auto get_data = [&](std::size_t expected_size) {
            if (data.size() != expected_size)
                fail_at_record(fmt::format("a record of type {} needs {} data bytes, not {}", record[3], expected_size,
                                           data.size()));
            return data.data();
        };
        switch (static_cast<HexRecordType>(record[3])) {
        case HexRecordType::data: add_data(u64{base_address_} + load_be16(&record[1]), data); return true;
        case HexRecordType::end_of_file: return false;
        case HexRecordType::segment_base: base_address_ = u32{load_be16(get_data(2))} << 4; return true;
        case HexRecordType::linear_base: base_address_ = u32{load_be16(get_data(2))} << 16; return true;
        case HexRecordType::segment_start:
            entry_ = (u32{load_be16(get_data(4))} << 4) + load_be16(&data[2]);
            return true;
        case HexRecordType::linear_start: entry_ = load_be32(get_data(4)); return true;
        }
        fail_at_record(fmt::format("the record type {} is out of range (0 to 5)", record[3]));
    }

    void check_address(u64 address) const {
        if (address >= (program_.cpu == Cpu::z80 ? 0x10000 : 0x1000000))
            fail_at_record(fmt::format("the address ${:X} is outside the address space of the {}; check --machine",
                                       address, to_name(program_.cpu)));
    }

    void add_data(u64 address, ByteView data) {
        if (data.empty()) return;
        check_address(address + data.size() - 1);
        memory_.resize(std::max<std::size_t>(memory_.size(), address + data.size()), unset_byte);
        std::ranges::copy(data, &memory_[address]);
    }

    /// Converts each run of consecutive bytes to a segment.
    object::Program finish_program() {
        for (u32 address = 0; address < memory_.size(); ++address) {
            if (memory_[address] == unset_byte) continue;
            if (address == 0 || memory_[address - 1] == unset_byte) program_.segments.push_back({.address = address});
            program_.segments.back().bytes.push_back(static_cast<u8>(memory_[address]));
            ++program_.segments.back().size;
        }
        program_.entry = entry_.value_or(program_.segments.empty() ? 0 : program_.segments.front().address);
        check_address(program_.entry);
        return std::move(program_);
    }

    static constexpr u16 unset_byte = 0x100;

    object::Program program_;
    Location location_;
    std::vector<u16> memory_;  ///< records may be in any order, and a later one overwrites an earlier one
    u32 base_address_ = 0;
    std::optional<u32> entry_;
};

}  // namespace

object::Program read_intel_hex(std::string_view text, Cpu cpu, const Path& path) {
    return IntelHexReader(cpu, path).read_program(text);
}

}  // namespace wick::linker::formats
