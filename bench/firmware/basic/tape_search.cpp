#include "bench/firmware/basic/tape_search.hpp"

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::basic {
namespace {

/// Reads the bytes of a header from the block that the tape deck has found. Returns none if it is not a valid header.
Bytes read_header_block(bench::spectrum::Board& board) {
    constexpr std::size_t header_size = 19;
    Bytes block;
    while (block.size() < header_size) {
        const std::optional<u8> byte = board.tape_deck.read_byte(*board.tape);
        if (!byte || (block.empty() && byte != linker::formats::tape_header_flag)) return {};
        block.push_back(*byte);
    }
    return linker::formats::compute_tape_checksum(block) == 0 ? block : Bytes();
}

}  // namespace

linker::formats::TapeHeader find_tape_header(bench::spectrum::Board& board, linker::formats::TapeFileType type,
                                             std::string name) {
    constexpr std::size_t name_size = 10;
    const bool any_name = name.empty();
    const std::string name_description = any_name ? "" : fmt::format(" named \"{}\"", name);
    name.resize(name_size, ' ');
    while (board.tape != nullptr && board.tape_deck.find_data(*board.tape)) {
        const Bytes block = read_header_block(board);
        const std::optional<linker::formats::TapeHeader> header = linker::formats::parse_tape_header(block);
        if (header && header->type == type && (any_name || as_text(block).substr(2, name_size) == name)) {
            return *header;
        }
    }
    fail(diag::basic_load_failed, "LOAD finds no {}{} on the rest of the tape",
         type == linker::formats::TapeFileType::code ? "CODE file" : "BASIC program", name_description);
}

}  // namespace wick::bench::firmware::basic
