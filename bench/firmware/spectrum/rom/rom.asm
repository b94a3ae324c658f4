; wick's replacement for the Spectrum ROM: the routines that machine code calls, with the addresses and register
; conventions that "The Complete Spectrum ROM Disassembly" documents. It contains no BASIC interpreter.
;
; Each routine has the observable behaviour of Sinclair's: its results, reports and system variables, the registers
; that it changes (changed_registers.cpp), its use of IY and of the stack, and 0 to 10% more cycles.
;
; A label in capitals is an entry point. The machine stops a program that enters the ROM at any other address.
; A line marked "trap" runs host code first (built_in_firmware.cpp). A routine that is too short to afford a jump is
; assembled at its entry point.

        include "variables.inc"
        include "padding.inc"

        org $0000
RESET:          di                      ; trap. In IM 2 code, a JR at $FFFF uses this byte as its offset.
        org $0008
ERROR:          jp enter_error_handler  ; trap: ends the run unless the program has its own handler
        org $0010
PRINT_A:        jp PRINT_A_2

        org $0028
FP_CALC:        jp calculate

        org $0038
MASK_INT:       push af
                push hl
MASK_INT_2:     ld hl,(FRAMES)
                inc hl
                ld (FRAMES),hl
                ld a,l
                or h
                jr nz,KEY_INT
                inc (iy+FRAMES+2-ERR_NR)
KEY_INT:        push bc                 ; $0048
                push de
keyboard_call:  call KEYBOARD           ; rom_image.cpp replaces the operand for the 128K models
                pop de
                pop bc
                pop hl
                pop af
                ei
RETURN:         ret                     ; $0052, which relocatable code calls to find its own address
        org $006F
JUMP_HL:        jp (hl)
        org $007C
RETURN_2:       ret

        org $0095
        include "keywords.asm"
        include "keyboard.asm"
        include "sound.asm"
        include "channels.asm"
        include "print.asm"
        include "colours.asm"
        include "screen.asm"
        include "numbers.asm"
        include "memory.asm"

        org $12A2
MAIN_EXEC:      nop                     ; trap
        org $12A9
MAIN_1:         nop                     ; trap
        org $1303
MAIN_4:         nop                     ; trap

        org $1B76
STMT_RET:       ret                     ; trap: executes a BASIC statement and pushes the routine to call
statement_delay:                        ; takes about as long as a statement does in the real ROM
                ld b,150
.wait:          djnz .wait
                ret
        org $1B7D
STMT_R_1:       jr STMT_RET

; Loaders call these fragments of Sinclair's routines to find their own address, or to move themselves.
        org $1792
RETURN_4:       ret
        org $1FC6
UNSTACK_Z:      pop hl
                ret z
                jp (hl)
        org $33C3
COPY_BLOCK:     ldir
RETURN_5:       ret

        org $1400
; Stores the report code that follows the RST 8, empties the calculator's stack and returns through ERR_SP.
enter_error_handler:
        pop hl
        ld a,(hl)
        ld (iy),a
        ld sp,(ERR_SP)
        ld hl,(CH_ADD)
        ld (X_PTR),hl
        ld hl,MEMBOT
        ld (MEM),hl
        ld hl,(STKBOT)
        ld (STKEND),hl
        spend 64
        ret

raise_out_of_memory:
        rst ERROR
        db report_out_of_memory
raise_number_too_big:
        rst ERROR
        db report_number_too_big
raise_out_of_screen:
        rst ERROR
        db report_out_of_screen
raise_out_of_range:
        rst ERROR
        db report_out_of_range
raise_break:
        rst ERROR
        db report_break
raise_invalid_colour:
        rst ERROR
        db report_invalid_colour

; With I from $39 to $3B, IM 2 reads the vector $FFFF from here for any value on the data bus.
        org $386E
        ds $3D00-$,$FF

        include "font.asm"
