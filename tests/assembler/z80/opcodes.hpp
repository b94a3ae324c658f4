#pragma once

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::test {

/// Returns four bytes for every opcode of every opcode page.
inline std::vector<Bytes> make_opcode_samples() {
    std::vector<Bytes> samples;
    for (unsigned number = 0; number < 256; ++number) {
        const auto opcode = static_cast<u8>(number);
        if (opcode != 0xCB && opcode != 0xDD && opcode != 0xED && opcode != 0xFD) {
            samples.push_back({opcode, 0x12, 0x34, 0x56});
        }
        for (const u8 prefix : {u8{0xCB}, u8{0xED}}) samples.push_back({prefix, opcode, 0x9A, 0xBC});
        for (const u8 prefix : {u8{0xDD}, u8{0xFD}}) {
            if (opcode != 0xCB) samples.push_back({prefix, opcode, 0xF0, 0x78});
            samples.push_back({prefix, 0xCB, 0x7F, opcode});
        }
    }
    return samples;
}

struct OpcodeProgram {
    std::string text;
    Bytes bytes;
};

/// Returns a program at address 0 that contains every opcode once.
inline OpcodeProgram disassemble_every_opcode() {
    // GNU as does not accept a number as the target of a relative jump.
    const assembler::isa::AddressSymbolizer symbolizer = [](const assembler::isa::AddressField& field) {
        return field.is_pc_relative ? "origin+" + std::to_string(field.value) : "";
    };
    OpcodeProgram program{"origin:\n", {}};
    for (const Bytes& sample : make_opcode_samples()) {
        const assembler::isa::Instruction decoded =
            assembler::isa::z80::decode(sample, static_cast<u32>(program.bytes.size()));
        program.text += '\t' + assembler::isa::analysis::to_source_text(decoded, symbolizer) + '\n';
        append(program.bytes, ByteView(sample).first(decoded.size));
    }
    return program;
}

}  // namespace wick::test
