; Dispatches the functions of $3D13 and the commands of $3D03.

run_command:    nop                     ; trap: sets the arguments of load_file, and pushes what follows it
; Runs function C. Like TR-DOS, it returns its result in BC, changes A, DE and HL, and needs IY to point at ERR_NR.
run_function:   ld (saved_sp),sp        ; trap: rejects a call with no disk or no system variables
                ld (saved_hl),hl
                ld hl,finish_function
                push hl
                push hl                 ; becomes the function's address
                push af
                push de
                ld a,c
                cp (functions_end-functions)/2
                jr nc,finish_function
                ld hl,functions
                ld e,c
                ld d,0
                add hl,de
                add hl,de
                ld a,(hl)
                inc hl
                ld h,(hl)
                ld l,a
                pop de
                pop af
                ex (sp),hl
                ld hl,(saved_hl)
do_nothing:     ret

finish_function:
                ld sp,(saved_sp)
                xor a
                ld (verify_flag),a
                ld bc,(result)
                ld b,a
                ld hl,$0201
                ld de,ram_hook
                bit 7,(iy+0)
                ret nz
basic_error:    nop                     ; trap

; These follow load_file in a command.
finish_code:    ld a,$FF
                ld (peek_flag),a
                ret
run_code:       ld a,c
                or a
                ret nz
                ld hl,(file_start)
                jp (hl)
start_program:  ret                     ; trap: starts the BASIC program, unless it was not found

unsupported_function:
                nop                     ; trap

functions:      dw RESTORE, select_drive, seek_track, SET_SECTOR                        ; $00
                dw SET_BUFFER, read_sectors, write_sectors, unsupported_function        ; $04
                dw read_descriptor, write_descriptor, search_catalogue, save_file       ; $08
                dw unsupported_function, do_nothing, load_file, do_nothing              ; $0C
                dw do_nothing, do_nothing, erase_file, set_descriptor                   ; $10
                dw get_descriptor, unsupported_function, select_side_0, select_side_1   ; $14
                dw read_disk_type                                                       ; $18
functions_end:
