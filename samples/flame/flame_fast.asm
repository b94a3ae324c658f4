; Draws the same pictures as flame.asm at a constant 25 a second: each main loop iteration fits in two frames.
; Both routines read cells with POP, two for 10 T-states, so interrupts are enabled only during the HALT.
;
;   wick asm flame_fast.asm -o flame_fast.tap [-D TAPS=2] [-D WIND=1 or -1]

        INCLUDE "settings.inc"

        ORG $8000

start:  call init_screen
        call init_fire
        ld a,i
        push af
        call install_handler
wait_for_frame:
        ei
        halt
main_loop:
        call flame_update
        call flame_print
        call flame_seed
        call read_space_key
        jr nz,wait_for_frame
        pop af
        ld i,a
        im 1
        jp restore_screen

; Replaces the ROM's handler, whose duration varies, with a single RET, which also leaves interrupts disabled.
install_handler:
        ld hl,vectors
        ld de,vectors+1
        ld bc,256
        ld (hl),HIGH HANDLER
        ldir
        ld a,$C9
        ld (HANDLER),a
        ld a,HIGH vectors
        ld i,a
        im 2
        ret

HANDLER EQU $8F8F                       ; both bytes are equal, as the vector is read at any table offset

; Updates the cell at HL from the four cells below it, which are in registers. After `far` has been compared, the
; instruction `refill` may pop the next two cells into its register pair.
        MACRO update_four_taps far,left,middle,right,refill
        ld a,(hl)
        cp left
        jr z,.with_left                 ; the cell is zeroed, and A already holds 0 + left
        cp far
        jp nz,.differs
        xor a
.differs:
        add a,left
.with_left:
        refill
        add a,middle
        add a,right
        rra                             ; carry is clear, as the sum is at most 60
        srl a
        ld (hl),a
        inc l
        ENDM

        MACRO update_two_taps lower
        ld a,(hl)
        cp lower
        jr z,.with_lower
        add a,lower
.with_lower:
        rra
        ld (hl),a
        inc l
        ENDM

        MACRO skip_refill
        ENDM

flame_update:
        ld (.exit+1),sp
        ld hl,flame_buffer
    IF TAPS == 4
        ld sp,flame_buffer+BELOW-2
        pop bc
        pop de
.row:
      DUP COLUMNS/4
        update_four_taps c,b,e,d,skip_refill
        update_four_taps b,e,d,c,pop bc
        update_four_taps e,d,c,b,skip_refill
        update_four_taps d,c,b,e,pop de
      EDUP
    ELSE
        ld sp,flame_buffer+BELOW
.row:
      DUP COLUMNS/2
        pop bc
        update_two_taps c
        update_two_taps b
      EDUP
    ENDIF
        jp nz,.row
        inc h
        ld a,h
        cp HIGH seed_row
        jp nz,.row
.exit:  ld sp,0
        ret

; Draws one pair of cells from the font at HL to the screen at DE. `step` is INC to move down the four lines or DEC to
; move up. The directions alternate, so neither pointer has to be restored.
        MACRO print_pair step
        pop bc
        ld a,c
    DUP 4
        add a,a
    EDUP
        or b
        ld l,a
    DUP 3
        ld a,(hl)
        ld (de),a
        step h
        step d
    EDUP
        ld a,(hl)
        ld (de),a
        inc e
        ENDM

flame_print:
        ld (.exit+1),sp
        ld sp,flame_buffer
        ld de,FLAME_PIXELS
        ld h,HIGH font
.row:
    DUP COLUMNS/4
        print_pair inc
        print_pair dec
    EDUP
        ld a,e
        sub 32
        ld e,a
        advance_chunk_row
        jp nc,.row
.exit:  ld sp,0
        ret

        INCLUDE "fire.inc"

        ASSERT $ <= HANDLER

        END start
