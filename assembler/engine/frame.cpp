#include "assembler/engine/frame.hpp"

namespace wick::assembler::engine {

u32 Frame::get_segment_offset() const {
    const parser::Line& segment = source->lines[line_index];
    return static_cast<u32>(source->get_segment_text(segment).data() - source->get_whole_line(segment).data());
}

void Frame::append_argument(std::string& text, std::size_t index) const {
    const MacroParameter* parameter = index < macro->parameters.size() ? &macro->parameters[index] : nullptr;
    const bool is_variadic = parameter != nullptr && parameter->is_variadic;
    const std::size_t initial_size = text.size();
    for (std::size_t argument_index = index;
         argument_index < call_site->arguments.size() && (argument_index == index || is_variadic); ++argument_index) {
        if (argument_index != index) text += ',';
        text += call_site->arguments[argument_index];
    }
    if (text.size() == initial_size && parameter != nullptr && parameter->default_value)
        text += *parameter->default_value;
}

}  // namespace wick::assembler::engine
