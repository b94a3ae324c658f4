// Implements the VDI calls that games use through STOS, GFA BASIC and C libraries: attributes, lines, filled shapes,
// raster copies, colours and the mouse's state. Text and input devices need a real TOS.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bench/firmware/tos/block_transfer.hpp"
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// What EmuTOS takes at most.
constexpr Cycles vdi_call_cycles = 6000;
/// The height of a pixel in micrometres, as the VDI reports it in every resolution.
constexpr i32 pixel_height = 372;

// clang-format off
enum VdiFunction : u16 {
    v_clrwk = 3, v_escape = 5, v_pline, v_fillarea = 9, v_gdp = 11, vst_rotation = 13, vs_color, vsl_type, vsl_width,
    vsl_color, vsm_type, vsm_height, vsm_color, vst_color = 22, vsf_interior, vsf_style, vsf_color, vswr_mode = 32,
    vqt_attributes = 38, vst_alignment, v_opnvwk = 100, v_clsvwk, vq_extnd, vsf_perimeter = 104, v_get_pixel,
    vst_effects, vsl_ends = 108, vro_cpyfm, vsc_form = 111, vsf_udpat, vsl_udsty, vr_recfl, vrt_cpyfm = 121, v_show_c,
    v_hide_c, vq_mouse, vq_key_s = 128, vs_clip,
};
// clang-format on

class VdiCall {
public:
    VdiCall(Tos& tos, Guest& guest, u32 parameter_block)
        : tos_(tos),
          guest_(guest),
          screen_(guest),
          inputs_(guest, parameter_block),
          integer_output_(guest.read_long(parameter_block + 12)),
          point_output_(guest.read_long(parameter_block + 16)),
          function_(read_control(0)) {}

    void execute() {
        guest_.used_cycles += vdi_call_cycles;
        write_results({});
        if (function_ == v_opnvwk) return open_workstation();
        const u32 handle = read_control(6);
        if (function_ == v_clsvwk) {
            guest_.used_cycles += 2 * vdi_call_cycles;
            tos_.workstations.erase(handle);
            return;
        }
        Workstation& workstation = tos_.workstations[handle];
        // As in TOS, any call with another interior reduces the user's pattern to its first plane.
        if (workstation.interior != Workstation::user_defined) workstation.user_pattern.is_multiplane = false;
        if (!try_to_set_attribute(workstation) && !try_to_draw(workstation) && !try_to_inquire(workstation))
            guest_.fail_unimplemented(fmt::format("the VDI's function {} (TRAP #2)", function_));
    }

private:
    u32 read_control(u32 index) { return guest_.read_word(inputs_.control + 2 * index); }
    u32 read_integer(u32 index) { return guest_.read_word(inputs_.integers + 2 * index); }
    Point read_input_point(u32 index) { return read_point(guest_, inputs_.points + 4 * index); }
    Rectangle read_rectangle() { return Rectangle::from_corners(read_input_point(0), read_input_point(1)); }
    i32 get_pixel_width() const { return screen_.plane_count == 1 ? pixel_height : 338 * 320 / screen_.width; }

    /// Returns the integer at `index`, or `fallback` if it is not from `first` to `last`.
    u32 select_value(u32 first, u32 last, u32 fallback, u32 index = 0) {
        const u32 value = read_integer(index);
        return value >= first && value <= last ? value : fallback;
    }
    u32 select_colour(u32 index = 0) { return select_value(0, screen_.get_colour_count() - 1, 1, index); }
    u32 select_fill_style(const Workstation& workstation, u32 index = 0) {
        return select_value(1, workstation.interior == Workstation::patterned ? 24 : 12, 1, index);
    }

    void write_results(std::initializer_list<u32> integers, std::initializer_list<u32> coordinates = {}) {
        guest_.write_words(integer_output_, integers);
        guest_.write_words(point_output_, coordinates);
        guest_.write_word(inputs_.control + 4, static_cast<u32>(coordinates.size() / 2));
        guest_.write_word(inputs_.control + 8, static_cast<u32>(integers.size()));
    }

    void open_workstation() {
        u32 handle = 2;
        while (tos_.workstations.contains(handle)) ++handle;
        Workstation& workstation = tos_.workstations[handle];
        workstation.line_type = select_value(1, Workstation::user_line, 1, 1);
        workstation.line_colour = select_colour(2);
        workstation.text_colour = select_colour(6);
        workstation.interior = select_value(0, Workstation::user_defined, 0, 7);
        workstation.fill_style =
            select_fill_style(workstation, 8) + 1;  // TOS omits the conversion to a zero-based index
        workstation.fill_colour = select_colour(9);
        guest_.used_cycles += 4 * vdi_call_cycles;
        describe_device();
        guest_.write_word(inputs_.control + 12, handle);
    }

    void describe_device() {
        const bool is_colour = screen_.plane_count != 1;
        const u32 palette_size = !is_colour ? 2 : guest_.get_board().is_ste() ? 4096 : 512;
        const auto last_x = static_cast<u32>(screen_.width - 1), last_y = static_cast<u32>(screen_.height - 1);
        // clang-format off
        write_results({last_x, last_y, 0, static_cast<u32>(get_pixel_width()), pixel_height,
                       3, 7, 0, 6, 8, 1, 24, 12,           // the numbers of text sizes, line styles, markers and fills
                       screen_.get_colour_count(),
                       10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,  // the drawing primitives
                       3, 0, 3, 3, 3, 0, 3, 0, 3, 2,       // the attributes that each of them uses
                       is_colour ? 1U : 0U, 1, 1, 0, palette_size,
                       2, 1, 1, 1, 2},                     // the input devices
                      {5, 4, 7, 13, 1, 0, 40, 0, 15, 11, 120, 88});  // the size ranges of text, lines and markers
        // clang-format on
    }

    void describe_capabilities(const Workstation& workstation) {
        constexpr u32 integer_count = 45, point_count = 6;
        const auto [first, last] = workstation.clip.value_or(screen_.get_bounds());
        const bool is_colour = screen_.plane_count != 1;
        guest_.clear_block(integer_output_, 2 * integer_count);
        guest_.clear_block(point_output_, 4 * point_count);
        // clang-format off
        write_results({4, 1, 0x1F, 0,
                       static_cast<u32>(screen_.plane_count), is_colour ? 1U : 0U,
                       50, 1, 1, 4, 2, 1, 0, 0,  // the speed, and the optional features
                       1024, 0xFFFF, 1, 0, 0,    // the limits on points and integers, the mouse buttons, wide lines
                       workstation.clip ? 1U : 0U});
        // clang-format on
        write_point(guest_, point_output_, first);
        write_point(guest_, point_output_ + 4, last);
        guest_.write_word(inputs_.control + 4, point_count);
        guest_.write_word(inputs_.control + 8, integer_count);
    }

    bool try_to_set_attribute(Workstation& workstation) {
        const auto set_attribute = [&](u32& attribute, u32 value) { write_results({attribute = value}); };
        const auto set_pair = [&](std::array<u32, 2>& pair, u32 max_second) {
            pair = {select_value(0, 2, 0), select_value(0, max_second, 0, 1)};
            write_results({pair[0], pair[1]});
        };
        switch (function_) {
        case vswr_mode: set_attribute(workstation.write_mode, select_value(1, 4, 1)); break;
        case vsl_color: set_attribute(workstation.line_colour, select_colour()); break;
        case vsl_type: set_attribute(workstation.line_type, select_value(1, Workstation::user_line, 1)); break;
        case vsl_udsty: workstation.user_line_style = read_integer(0); break;
        case vsl_ends: set_pair(workstation.line_ends, 2); break;
        case vsl_width:
            workstation.line_width = (std::clamp<u32>(guest_.read_word(inputs_.points), 1, 40) - 1) | 1;
            write_results({}, {workstation.line_width, 0});
            break;
        case vsf_color: set_attribute(workstation.fill_colour, select_colour()); break;
        case vsf_interior: set_attribute(workstation.interior, select_value(0, Workstation::user_defined, 0)); break;
        case vsf_style: set_attribute(workstation.fill_style, select_fill_style(workstation)); break;
        case vsf_perimeter: set_attribute(workstation.has_perimeter, read_integer(0) != 0 ? 1 : 0); break;
        case vsf_udpat: define_fill_pattern(workstation.user_pattern); break;
        case vst_color: set_attribute(workstation.text_colour, select_colour()); break;
        case vst_rotation: set_attribute(workstation.text_rotation, (read_integer(0) + 450) / 900 % 4 * 900); break;
        case vst_alignment: set_pair(workstation.text_alignment, 5); break;
        case vs_clip:
            workstation.clip.reset();
            if (read_integer(0) != 0) workstation.clip = read_rectangle().intersect(screen_.get_bounds());
            break;
        case vs_color: set_palette_entry(); break;
        // Markers, text and the mouse pointer are never drawn, so these attributes are not stored.
        case vst_effects: write_results({read_integer(0) & 0x1F}); break;
        case vsm_color: write_results({select_colour()}); break;
        case vsm_type: write_results({select_value(1, 6, 3)}); break;
        case vsm_height: {
            const u32 scale = (std::clamp<u32>(guest_.read_word(inputs_.points + 2), 11, 88) + 5) / 11;
            write_results({}, {15 * scale, 11 * scale});
            break;
        }
        case vsc_form:
        case v_show_c:
        case v_hide_c: break;
        default: return false;
        }
        return true;
    }

    void define_fill_pattern(FillPattern& pattern) {
        constexpr u32 plane_size = FillPattern::plane_word_count;
        const u32 count = read_control(3);
        if (count != plane_size && count != plane_size * static_cast<u32>(screen_.plane_count)) return;
        pattern = {.row_mask = plane_size - 1, .is_multiplane = count != plane_size};
        // The words repeat to fill four planes, because the program may change the resolution.
        for (u32 i = 0; i < 4 * plane_size; ++i) pattern.words.push_back(static_cast<u16>(read_integer(i % count)));
    }

    void set_palette_entry() {
        constexpr i32 full_intensity = 1000;
        if (read_integer(0) >= screen_.get_colour_count()) return;
        if (screen_.plane_count == 1) guest_.fail_unimplemented("vs_color on a monochrome monitor");
        u32 colour = 0;
        for (u32 channel = 1; channel <= 3; ++channel) {
            const auto intensity =
                static_cast<u32>(std::clamp<i32>(static_cast<i16>(read_integer(channel)), 0, full_intensity));
            const u32 ste_level = (3 * intensity + 100) / 200;
            colour = colour << 4 |
                     (guest_.get_board().is_ste() ? ste_level >> 1 | (ste_level & 1) << 3 : (intensity + 72) / 143);
        }
        guest_.write_word(port::palette + 2 * screen_.to_palette_index(read_integer(0)), colour);
    }

    bool try_to_draw(const Workstation& workstation) {
        ShapePainter painter(guest_, workstation);
        switch (function_) {
        case v_clrwk: guest_.clear_block(screen_.address, st::chipset::screen_size); break;
        case v_pline: painter.draw_polyline(inputs_.read_points(guest_)); break;
        case v_fillarea: painter.fill_polygon(inputs_.read_points(guest_)); break;
        case vr_recfl: painter.fill_rectangle(read_rectangle(), false); break;
        case v_gdp: draw_primitive(painter); break;
        case v_escape: execute_escape(); break;
        case vro_cpyfm:
        case vrt_cpyfm: copy_raster(guest_, inputs_, function_ == vrt_cpyfm, workstation.clip); break;
        default: return false;
        }
        return true;
    }

    void draw_primitive(ShapePainter& painter) {
        enum Primitive : u8 { bar = 1, arc, pie_slice, circle, ellipse, elliptical_arc, elliptical_pie_slice };
        const u32 primitive = read_control(5);
        if (primitive == bar) return painter.fill_rectangle(read_rectangle(), true);
        if (primitive < bar || primitive > elliptical_pie_slice)
            guest_.fail_unimplemented(fmt::format("the VDI's drawing primitive {} (TRAP #2)", primitive));
        const Point centre = read_input_point(0);
        Point radii = read_input_point(primitive == circle ? 2 : primitive < circle ? 3 : 1);
        if (primitive <= circle) radii.y = radii.x * get_pixel_width() / pixel_height;
        if (primitive == circle || primitive == ellipse)
            return painter.fill_polygon(make_arc(guest_, centre, radii, 0, 3600));
        const auto [first_angle, last_angle] = read_point(guest_, inputs_.integers);
        std::vector<Point> vertices = make_arc(guest_, centre, radii, first_angle, last_angle);
        if (primitive == arc || primitive == elliptical_arc) return painter.draw_polyline(vertices);
        vertices.push_back(centre);
        painter.fill_polygon(std::move(vertices));
    }

    /// Executes one of the escapes that move the console's cursor or erase text, as its VT52 sequence.
    void execute_escape() {
        constexpr u32 v_curup = 4, vs_curaddress = 11;
        constexpr std::string_view commands = "ABCDHJKY";
        const u32 escape = read_control(5);
        if (escape - v_curup >= commands.size())
            guest_.fail_unimplemented(fmt::format("the VDI's escape {} (TRAP #2)", escape));
        std::string sequence{'\x1B', commands[escape - v_curup]};
        for (u32 i = 0; escape == vs_curaddress && i < 2; ++i)
            sequence += static_cast<char>(' ' + std::clamp<u32>(read_integer(i), 1, 80) - 1);
        for (const char code : sequence) tos_.console.print_character(guest_, static_cast<u8>(code));
    }

    bool try_to_inquire(const Workstation& workstation) {
        switch (function_) {
        case vq_extnd: read_integer(0) == 0 ? describe_device() : describe_capabilities(workstation); break;
        case vqt_attributes:
            write_results({1, workstation.text_colour, workstation.text_rotation, workstation.text_alignment[0],
                           workstation.text_alignment[1], workstation.write_mode},
                          {7, screen_.plane_count == 1 ? 13U : 6U, 8, screen_.get_cell_height()});
            break;
        case v_get_pixel: {
            const u32 palette_index = Painter(guest_, 0, WriteMode::replace).get_pixel(read_input_point(0));
            u32 colour = 0;
            while (screen_.to_palette_index(colour) != palette_index && colour < screen_.get_colour_count()) ++colour;
            write_results({palette_index, colour});
            break;
        }
        case vq_mouse:
            write_results({guest_.read_word(line_a::mouse_bt)},
                          {guest_.read_word(line_a::gcurx), guest_.read_word(line_a::gcurx + 2)});
            break;
        case vq_key_s: write_results({guest_.read_byte(sysvar::kbshift) & 15U}); break;
        default: return false;
        }
        return true;
    }

    Tos& tos_;
    Guest& guest_;
    ScreenFormat screen_;
    GraphicsInputs inputs_;
    u32 integer_output_, point_output_;
    u32 function_;
};

}  // namespace

void execute_vdi_call(Tos& tos, Guest& guest, u32 parameter_block) { VdiCall(tos, guest, parameter_block).execute(); }

}  // namespace wick::bench::firmware::tos
