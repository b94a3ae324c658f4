; wick's replacement for TR-DOS 5.03: the functions of $3D13, the commands of $3D03, and the routines that loaders reach
; by returning through $3D2F. It drives the emulated WD1793, so loading takes the drive's time.
;
; A label in capitals is an entry point, at the address that it has in TR-DOS. A line marked "trap" runs host code first
; (traps.cpp).

        include "variables.inc"

        org $0038
INTERRUPT:      ei
                ret

; This part of TR-DOS 5.03 is empty, so no program jumps into it.
        org $0800
        include "drive.asm"
        include "files.asm"
        include "functions.asm"

        org $180D
COPY_BLOCK:     ldir
                ret
        org $1E36
SYNC_TRACK:     jp find_head
        org $1E3A
OUT_TRACK:      out (track_port),a
                ret
READ_SECTORS:   jp read_sectors
        org $1E4D
WRITE_SECTORS:  jp write_sectors
        org $1E62
WRITE_DIRECT:   ld a,$FF
TRANSFER:       jp transfer_sectors
TRANSFER_FROM:  jp transfer_from_position
        org $1E75
TRANSFER_NEXT:  jp transfer_next_sector
        org $1FEB
SIDE_0:         jp select_side_0
        org $1FF0
SET_SYSTEM:     ld (system_copy),a
OUT_SYSTEM:     out (system_port),a
                ret
SIDE_1:         jp select_side_1
        org $2090
VERIFY_SECTOR:  di
VERIFY_SECTOR_2:
                jp verify_sector
        org $2099
VERIFY_STATUS:  jp finish_verification
        org $20AF
REPEAT_ONCE:    ld b,1
REPEAT_BYTE:    jp repeat_byte
        org $20B8
OUT_C_D:        jp output_repeated_byte
        org $2740
SAVE_STATUS:    jp save_status
        org $28EF
COPY_BLOCK_2:   jp COPY_BLOCK
; Boot menus start the BASIC program whose directory entry is in the descriptor through these three. This TR-DOS needs no buffer for it.
        org $2920
LOAD_DESCRIBED: ld a,(peek_flag)
                or a
                jp nz,load_file         ; whose trap reports it
                jp load_described_file
        org $294A
OPEN_BUFFER:    ret
        org $2970
CLOSE_BUFFER:   ret
        org $2A53
OUT_C_A:        out (c),a
                ret
        org $2D73
WRITE_ONE:      jp write_one_sector
        org $2F0A
OUT_SIDE_0:     or side_0_bits
OUT_SYSTEM_2:   jp OUT_SYSTEM
        org $2F17
OUT_SIDE_1:     and $7F-side_0_flag
                jr OUT_SYSTEM_2
READ_ONE:       jp read_one_sector
        org $2F3A
SEEK_LOGICAL:   jp seek_logical_track
        org $2F4D
SEEK_SIDE:      out (system_port),a
SEEK_C:         ld a,c
SEEK_A:         jp seek_after_delay
        org $2F55
SEEK_DATA:      ld a,seek_command
RUN_SETTLE:     out (command_port),a
WAIT_SETTLE:    jp wait_and_settle
        org $2F65
RESTORE_SETTLE: ld a,restore_command
                jr RUN_SETTLE
        org $2FC1
ABORT:          ld a,abort_command
OUT_COMMAND:    out (command_port),a
                ret

        org $3D03
COMMAND:        jp run_command
        org $3D13
FUNCTION:       jp run_function
        org $3D21
GET_RAM_HOOK:   ld hl,ram_hook
                ret
        org $3D2F
JUMP:           nop
JUMP_RETURN:    ret                     ; trap: checks that the return address is an entry point
        org $3D98
RESTORE:        ld a,restore_command
RUN_WAIT:       out (command_port),a
WAIT:           jp wait_for_command
        org $3DC8
SELECT_DEFAULT: ld a,(default_drive)
SELECT_DRIVE:   jp select_drive
        org $3DFD
SETTLE:         ld a,80
DELAY:          jp delay
        org $3E44
SEEK_CYLINDER:  jp seek_cylinder
        org $3E63
SEEK_TRACK:     jp seek_track
        org $3EA0
WAIT_MOTOR:     jp wait_for_motor
        org $3EB2
READ_ADDRESS_0: call select_side_0
READ_ADDRESS:   jp read_address
        org $3EF3
IN_H_C:         in h,(c)
DISCARD_BYTES:  jp discard_bytes
        org $3F02
SET_SECTOR:     ld (current_sector),a
                ret
SET_BUFFER:     ld (buffer_address),hl
                ret
WRITE_SECTOR:   ld a,write_command
                jr start_sector
READ_SECTOR:    ld a,read_command
start_sector:   jp transfer_sector
        org $3F25
ISSUE_COMMAND:  jp issue_sector_command
        org $3F33
CHECK_STATUS:   jp check_status
        org $3FBA
WRITE_TIMED:    ld b,4
WRITE_TIMED_B:  jp write_bytes
        org $3FCA
WRITE_BYTES:    jp write_bytes
        org $3FD1
OUTPUT_BYTE:    outi
                jr WRITE_BYTES
READ_TIMED:     ld b,4
READ_TIMED_B:   jp read_bytes
        org $3FE5
READ_BYTES:     jp read_bytes
        org $3FEC
INPUT_BYTE:     ini
                jr READ_BYTES
