; The layout of BASIC's memory.

; CLEAR, with the address on the calculator's stack or in BC. Except at CLEAR_TO, 0 keeps RAMTOP.
        org $1EAC
CLEAR:  call FIND_INT2
CLEAR_RUN:
        jp clear_to_optional_address
        org $1EB7
CLEAR_TO:
        jp clear_to_address

; Out: BC = 65536 minus the free bytes. BASIC programs call it as USR 7962.
        org $1F1A
FREE_MEM:
        jp count_free_memory

        org $2B00
count_free_memory:
        ld de,(STKEND)
        ld hl,80+2                      ; the reserve of push_entry, and the word that Sinclair's ROM has stacked
        add hl,de
        jp c,raise_out_of_memory
        sbc hl,sp
        jp nc,raise_out_of_memory
        ld c,l
        ld b,h
        use_stack 2
        spend 16
        ret

clear_to_optional_address:
        ld a,c
        or b
        jr nz,clear_to_address
        ld bc,(RAMTOP)

; Removes the variables, clears the screen, and moves the caller's return address and the word above it to a new stack.
clear_to_address:
        push bc
        call remove_variables
        call CLS
        pop de
        ld hl,(P_RAMT)
        and a
        sbc hl,de
        jr c,.invalid
        ld hl,(STKEND)
        ld bc,50
        add hl,bc
        sbc hl,de
        jr nc,.invalid
        ld (RAMTOP),de
        ld a,$3E
        ld (de),a
        ex de,hl
        dec hl
        pop de
        pop bc
        ld sp,hl
        push bc
        ld (ERR_SP),sp
        push de
        ret
.invalid:
        rst ERROR
        db report_invalid_ramtop

; Moves everything from the variables' end marker to STKEND down to VARS, and adjusts the pointers into it.
remove_variables:
        ld hl,(STKEND)
        ld de,(E_LINE)
        dec de
        and a
        sbc hl,de
        ld c,l
        ld b,h
        inc bc
        ex de,hl
        ld de,(VARS)
        ldir
        sbc hl,de
        ld c,l
        ld b,h                          ; the size of the variables
        ld hl,STKEND+1
.pointer:
        ld d,(hl)
        dec hl
        ld e,(hl)
        push hl
        ld hl,(VARS)
        and a
        sbc hl,de
        ex de,hl
        jr nc,.store
        and a
        sbc hl,bc
.store: ex de,hl
        pop hl
        ld (hl),e
        inc hl
        ld (hl),d
        dec hl
        dec hl
        ld a,l
        cp low (VARS+1)
        jr nz,.pointer
        ret
