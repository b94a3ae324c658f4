#include <cstdlib>
#include <random>

#include "tests/bench/st/hatari/comparison.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

// In a pattern, `{a|b}` is a choice, and a capital letter is an operand of the size that the pattern has chosen:
//   Z the size itself     D a data register     A an address register     M memory     E any data operand
//   W a register or memory     C a control address     I a number     Q 1 to 8     K a condition     L a new label

/// These instructions never wait for a bus slot, so their cycle counts add up.
const std::vector<std::string_view> aligned_patterns{
    "moveZ {D|#I|(A)|2(A)},{D|(A)|-4(A)}",
    "moveq #Q,D",
    "{add|sub|and|or|eor}.w D,{D|(A)}",
    "{not|neg|clr|tst}.w {D|(A)}",
    "{swap|ext.w|ext.l} D",
    "lea 2(A),a3",
    "nop",
};

/// Many of these instructions begin or end with two internal cycles, and pair with the adjacent instruction.
const std::vector<std::string_view> pairing_patterns{
    "exg D,D",
    "exg A,A",
    "moveZ E,W",
    "moveZ E,W",
    "{add|sub|and|or|cmp}Z E,D",
    "{add|sub|and|or|eor}Z D,M",
    "{addi|subi|andi|ori|eori|cmpi}Z #I,W",
    "{addq|subq}Z #Q,W",
    "{addq|subq}.{w|l} #2,A",
    "{adda|suba}.{w|l} d7,A",
    "cmpa.{w|l} {D|A|(A)},A",
    "{not|neg|negx|clr|tst}Z W",
    "{addx|subx}Z D,D",
    "{addx|subx}.{w|l} -(A),-(A)",
    "cmpm.{w|l} (A)+,(A)+",
    "{abcd|sbcd} {D,D|-(a4),-(a5)}",
    "{nbcd|tas|sK} W",
    "{asl|asr|lsl|lsr|rol|ror|roxl|roxr}Z {#Q|D},D",
    "{asl|asr|lsl|lsr|rol|ror|roxl|roxr}.w M",
    "{btst|bset|bclr|bchg} {D|#Q-1},W",
    "{mulu|muls}.w E,D",
    "ori.w #Q,d6\n\t{divu|divs}.w d6,D",
    "bK.{s|w} L\n\tnop\nL:",
    "cmpZ E,D\n\tbK.s L\n\tmoveZ E,D\nL:",
    "moveq #Q,d6\nL:\texg d0,d1\n\tdbK d6,L",
    "{bsr.w mark|jsr mark}",
    "jmp L(pc)\n\tnop\nL:",
    "lea C,a3",
    "pea C\n\tmove.l (sp)+,D",
    "movem.{w|l} d0-d2/d5,{C|-(A)}",
    "movem.{w|l} {C|(A)+},d1/d3-d4",
    "movep.{w|l} {D,3(A)|1(A),D}",
    "move.w sr,W",
    "move.w E,ccr",
    "{andi|ori|eori} #Q,ccr",
    "link a6,#-8\n\tunlk a6",
    "trap #0",
};

/// Generates random routines. In them, a0 to a3 stay even, a4 and a5 address bytes, and d7 is a small index.
class RoutineGenerator {
public:
    explicit RoutineGenerator(unsigned seed) : random_(seed) {}

    std::string generate_routine(const std::vector<std::string_view>& patterns) {
        std::string text = "\tbsr prepare\n";
        for (int i = 0; i < 24; ++i) {
            const std::string_view pattern = patterns[pick_index(patterns.size())];
            const bool sized = pattern.contains('Z');
            size_ = sized ? "bwl"[pick_index(3)] : pattern.contains(".w") ? 'w' : 'b';
            if (pattern.contains("ccr")) size_ = 'w';
            ++label_;
            text += "\t" + expand_pattern(pattern) + "\n";
        }
        return text + "\tbsr report\n";
    }

private:
    std::size_t pick_index(std::size_t limit) { return random_() % limit; }

    std::string expand_pattern(std::string_view pattern) {
        std::string text;
        for (std::size_t i = 0; i < pattern.size(); ++i) {
            if (pattern[i] != '{') {
                text += generate_operand(pattern[i]);
                continue;
            }
            std::vector<std::string_view> choices;
            while (pattern[i] != '}') {
                const std::size_t end = pattern.find_first_of("|}", i + 1);
                choices.push_back(pattern.substr(i + 1, end - i - 1));
                i = end;
            }
            text += expand_pattern(choices[pick_index(choices.size())]);
        }
        return text;
    }

    std::string generate_operand(char letter) {
        switch (letter) {
        case 'Z': return {'.', size_};
        case 'D': return fmt::format("d{}", pick_index(7));
        case 'A': return fmt::format("a{}", pick_index(4));
        case 'C':
            // The stack is just below WORK, and its return addresses depend on the load address.
            return pick_index(5) == 0 ? fmt::format("WORK+{}", 512 + 2 * pick_index(256))
                                      : expand_pattern("{(A)|6(A)|2(A,d7.w)|-8(A,d7.l)}");
        case 'M': return expand_pattern(size_ == 'b' ? "{C|(a4)+|-(a5)|-(a4)}" : "{C|(A)+|-(A)|-(A)}");
        case 'W': return expand_pattern("{D|M}");
        case 'E': return expand_pattern("{D|M|M|#I}");
        case 'I': return std::to_string(random_() >> (size_ == 'b' ? 24 : size_ == 'w' ? 16 : 1));
        case 'Q': return std::to_string(1 + pick_index(8));
        case 'K': return expand_pattern("{hi|ls|cc|cs|ne|eq|vc|vs|pl|mi|ge|lt|gt|le}");
        case 'L': return fmt::format("label{}", label_);
        default: return {letter};
        }
    }

    std::mt19937 random_;
    char size_ = 'w';
    int label_ = 0;
};

constexpr std::string_view support_code = R"(
	include	"prelude.i"
prepare:
	moveq	#0,d7
	move.w	a6,d7
	lea	WORK+$1000,a0
	lsr.w	#3,d7
	andi.w	#$ffe,d7
	movem.l	0(a0,d7.w),d0-d6
	andi.w	#62,d7
	lea	$200(a0),a1
	lea	$400(a0),a2
	lea	$600(a0),a3
	lea	$801(a0),a4
	lea	$a00(a0),a5
	bra	mark
report:	move.w	sr,(a6)+
	movem.l	d0-d7/a0-a5,(a6)
	lea	56(a6),a6
	bra	mark
probe:	move.l	#empty_handler,$80.w
	lea	WORK,a0
	move.w	#$17ff,d0
	bsr	fill
)";

}  // namespace

// WICK_SEEDS sets the number of random seeds; the default is 3.
TEST_CASE("random routines take the same cycles and leave the same memory as in Hatari") {
    if (!has_program("hatari")) return;
    const char* seed_count_text = std::getenv("WICK_SEEDS");
    const unsigned long seed_count = seed_count_text != nullptr ? std::strtoul(seed_count_text, nullptr, 10) : 3;
    for (unsigned seed = 1; seed <= seed_count; ++seed) {
        RoutineGenerator generator(seed);
        std::string source(support_code);
        constexpr int routine_count = 200;
        for (int i = 0; i < routine_count; ++i)
            source += generator.generate_routine(i % 4 == 0 ? aligned_patterns : pairing_patterns);
        const Comparison comparison =
            compare_with_hatari({.source = source + "\trts\n", .model = seed % 2 == 0 ? Model::ste : Model::st});
        INFO("seed " << seed << ": " << comparison.describe_difference());
        CHECK(comparison.hatari.intervals.size() > 2 * routine_count);
        CHECK(comparison.describe_difference().empty());
    }
}

}  // namespace wick::test
