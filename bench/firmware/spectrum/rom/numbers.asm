; Numbers, and the calculator's stack. The five bytes of an integer are 0, sign, low, high, 0.

; Prints BC, which is at most 9999, in decimal.
        org $1A1B
OUT_NUM_1:
        jp print_line_number

; Prints the big-endian word at HL, right-aligned in four columns. Out: HL = the address of its second byte.
        org $1A28
OUT_NUM_2:
        jp print_padded_number

; Pop the calculator's stack to A or to BC, and raise a report if the number is out of range.
        org $1E94
FIND_INT1:
        call FP_TO_A
        jr check_integer
FIND_INT2:
        call FP_TO_BC
check_integer:
        jp c,raise_out_of_range
        ret z
        jp raise_out_of_range

; Pushes the five bytes A, E, D, C and B. Out: HL = STKEND.
        org $2AB6
STK_STORE:
        jp push_entry

; Pops five bytes to A, E, D, C and B. Out: HL = STKEND.
        org $2BF1
STK_FETCH:
        ld hl,(STKEND)
        dec hl
        ld b,(hl)
        dec hl
        ld c,(hl)
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        dec hl
        ld a,(hl)
        ld (STKEND),hl
        ret

        org $2D28
STACK_A:
        ld c,a
        ld b,0
STACK_BC:
        jp push_integer                 ; trap: detects the return from USR
        org $2DA2
FP_TO_BC:
        jp pop_integer
        org $2DD5
FP_TO_A:
        jp pop_byte
        org $2DE3
PRINT_FP:
        jp print_stacked_integer

; Out: HL = HL * DE, with carry set on overflow.
        org $30A9
HL_TIMES_DE:
        push bc
        ld a,h
        ld c,l
        ld hl,0
        ld b,16
.bit:   add hl,hl
        jr c,.done
        sla c
        adc a,a
        jr nc,.next
        add hl,de
        jr c,.done
.next:  djnz .bit
.done:  pop bc
        ret

        org $17A0
print_line_number:
        push de
        push hl
        xor a
        bit 7,b
        jr nz,print_last_digit
        ld h,b
        ld l,c
        ld e,$FF
        jr print_digits

print_padded_number:
        push de
        ld d,(hl)
        inc hl
        ld e,(hl)
        push hl
        ex de,hl
        ld e,' '

; Prints HL as four digits. Each leading zero is replaced by the character E, or omitted if E is $FF.
print_digits:
        ld bc,-1000
        call print_digit
        ld bc,-100
        call print_digit
        ld c,-10
        call print_digit
        ld a,l
print_last_digit:
        call OUT_CODE
        pop hl
        pop de
        ret

; Prints HL / -BC as print_digits specifies. Out: HL = the remainder.
print_digit:
        ld a,$FF
.subtract:
        inc a
        add hl,bc
        jr c,.subtract
        sbc hl,bc
        spend 16
        or a
        jp nz,OUT_CODE
        or e
        ret m
        spend 60
        rst PRINT_A
        ret

push_entry:
        push de
        push bc
        ld hl,(STKEND)
        ld de,5+80                      ; BASIC keeps 80 bytes free below the machine stack.
        add hl,de
        jp c,raise_out_of_memory
        use_stack 6
        sbc hl,sp
        jp nc,raise_out_of_memory
        pop bc
        pop de
        ld hl,(STKEND)
        ld (hl),a
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        inc hl
        ld (STKEND),hl
        spend 48
        ret

; Out: HL = the address of the entry, DE = STKEND.
push_integer:
        ld iy,ERR_NR
        ld d,c
        ld c,b
        xor a
        ld e,a
        ld b,a
        call push_entry
        call run_calculator
        spend 312
        and a
        ret

; Has the side effects of a call of Sinclair's calculator that computes nothing. Out: as push_integer.
run_calculator:
        ld a,b
        ld (BREG),a
        exx
        ld de,$369B
        exx
        ld de,(STKEND)
        ld hl,-5
        add hl,de
        ret

; Pops the calculator's stack. Out: BC = the magnitude, A = C, NZ if the number is negative; carry set if it exceeds 65535.
pop_integer:
        call run_calculator
        ld a,(hl)
        and a
        jr z,.integer
        rst FP_CALC
        db $A2, $0F, $27, $38           ; adds a half, and rounds down
        ld a,(hl)
        and a
.integer:
        ld (STKEND),hl
        scf
        ret nz
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        xor d
        sub d
        ld c,a
        inc hl
        ld a,(hl)
        adc a,d
        xor d
        ld b,a
        ld a,d
        push af
        ld de,(STKEND)
        ld hl,-5
        add hl,de
        use_stack 4
        spend 1012
        pop af
        and a
        ld a,c
        ret

; Executes the operations that follow an RST FP_CALC. Out: as push_integer.
calculate:
        ld a,b
        ld (BREG),a
calculator_step:
        push af                         ; trap: executes one operation
.wait:  dec bc
        ld a,b
        or c
        jr nz,.wait
        pop af
        jr nc,calculator_step
        use_stack 26
        ex af,af'
        exx
        ld bc,$1721
        exx
        ld bc,(BREG-1)
        jp run_calculator

; Pops the calculator's stack as pop_integer does, but sets carry if the magnitude exceeds 255.
pop_byte:
        call pop_integer
        ret c
        push af
        inc b
        djnz .overflow
        pop af
        ret
.overflow:
        pop af
        scf
        ret

NO_FRACTIONS:
        nop                             ; trap

print_stacked_integer:
        call run_calculator
        ld a,(hl)
        and a
        jr nz,NO_FRACTIONS
        call pop_integer
        push af
        ld a,b
        or c
        jp z,.zero
        pop af
        jr z,.digits
        ld a,'-'
        rst PRINT_A
.digits:
        ld h,b
        ld l,c
        ld de,MEMBOT+15                 ; Sinclair's ROM builds the digits in the calculator's last three memories.
        ld b,15
        xor a
.clear: ld (de),a
        inc e
        djnz .clear
        cp h
        jp z,.byte
        spend 1956
.byte:  use_stack 18
        ld e,$FF
        ld bc,-10000
        call .digit
        ld bc,-1000
        call .digit
        ld bc,-100
        call .digit
        ld c,-10
        call .digit
        ld a,l
        call OUT_CODE
        ret
.digit: call print_digit
        bit 7,e
        jr nz,.leading_zero
        spend 5156
        ret
.leading_zero:
        spend 5828
        ret
.zero:  pop af
        spend 1576
        use_stack 12
        ld a,'0'
        ld e,a
        rst PRINT_A
        ret
