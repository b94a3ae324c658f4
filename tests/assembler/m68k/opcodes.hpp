#pragma once

#include <vector>

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::test {

/// Returns `opcode` followed by four copies of `word`, the maximum number of extension words.
inline Bytes make_instruction_bytes(u32 opcode, u16 word) {
    Bytes bytes;
    append_be(bytes, opcode, 2);
    for (int i = 0; i < 4; ++i) append_be(bytes, word, 2);
    return bytes;
}

struct InstructionSample {
    Bytes bytes;
    std::string text;
};

/// Returns one instruction for each legal opcode word. The extension words are too large for an assembler to choose a
/// shorter encoding, except where the operand is a byte.
inline std::vector<InstructionSample> make_instruction_samples() {
    std::vector<InstructionSample> samples;
    for (u32 opcode = 0; opcode < 0x10000; ++opcode) {
        Bytes bytes = make_instruction_bytes(opcode, 0x5834);
        assembler::isa::Instruction decoded = assembler::isa::m68k::decode(bytes, 0);
        if (!decoded.is_legal) continue;
        if (!decoded.is_canonical) {
            bytes[2] = 0;
            decoded = assembler::isa::m68k::decode(bytes, 0);
        }
        bytes.resize(decoded.size);
        samples.push_back({bytes, assembler::isa::analysis::to_source_text(decoded)});
    }
    return samples;
}

}  // namespace wick::test
