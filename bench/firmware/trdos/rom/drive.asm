; Positions the head and transfers sectors. The delays are about as long as those of TR-DOS.

; Waits for 4,096 * A T-states. Changes C.
delay:          ld c,0
.wait:          dec c
                jr nz,.wait
                dec a
                jr nz,delay
                ret

wait_for_motor: ld b,3
.wait:          xor a
                call delay
                djnz .wait
                ret

; Waits for INTRQ. Loaders replace the RET at ram_hook to regain control here, and expect these five words on the stack.
wait_for_command:
                push hl
                call call_ram_hook
HOOK_RETURN:    pop hl
wait_for_interrupt:
                in a,(system_port)
                and $80
                jp z,wait_for_interrupt
                ret
call_ram_hook:  ld hl,JUMP
                push hl
                ld hl,basic_break_key
                push hl
                jp ram_hook

seek_after_delay:
                out (data_port),a
                call SETTLE
                jp SEEK_DATA
wait_and_settle:
                call wait_for_interrupt
                push bc
                call SETTLE
                pop bc
                ret

; Seeks the logical track C. Bit 3 of $5C00 is set for a single-sided disk.
seek_logical_track:
                ld a,($5C00)
                bit 3,a
                ld a,side_0_bits
                jp nz,SEEK_SIDE
                srl c
                jp nc,SEEK_SIDE
                xor side_0_flag
                jp SEEK_SIDE

; Stores the status register, which a program cannot otherwise read, and seeks the cylinder D. The program must regain
; control at ram_hook, or disable the verification of the track that follows.
save_status:    in a,(command_port)
                ld (motor_was_off),a
                ld e,d
                push de
                ld a,d
                out (data_port),a
                ld a,seek_command
                call RUN_WAIT
                ld a,(motor_was_off)
                rla
                call c,wait_for_motor
                pop de
                ld a,(skips_verification)
                or a
                jr z,verify_track
                ld a,(error_count)
                or a
                ret z
                ld a,error_disk
                ld (result),a
                ret
verify_track:   nop                     ; trap

select_side_0:  ld a,(system_copy)
                or side_0_bits
                jp SET_SYSTEM
select_side_1:  ld a,(system_copy)
                and $7F-side_0_flag
                jp SET_SYSTEM

select_drive:   ld (current_drive),a    ; trap: rejects drives other than A
                or side_0_bits
                call SET_SYSTEM
                call find_head
                jp SETTLE

; Seeks the cylinder A at the step rate B.
seek_cylinder:  out (data_port),a
                ld a,seek_command
                or b
                jp RUN_WAIT

; Seeks the logical track A, which is twice the cylinder plus the side on a double-sided disk.
seek_track:     ld c,a
                call select_side_0
                ld a,(drive_type)
                and $82
                cp $80
                jr z,.has_side
                srl c
                call c,select_side_1
.has_side:      ld a,(step_rate)
                ld b,a
                in a,(track_port)
                cp c
                push af
                push bc
                call nz,SETTLE
                pop bc
                ld a,c
                call seek_cylinder
                pop af
                call nz,SETTLE
                ld hl,motor_was_off
                ld a,(hl)
                ld (hl),0
                or a
                jp nz,wait_for_motor
                ret

; Starts the motor, and returns the cylinder under the head in H.
read_address:   in a,(command_port)
                and $80
                ld (motor_was_off),a
                ld b,0
                in a,(track_port)
                call seek_cylinder
                di
                ld a,address_command
                out (command_port),a
                ld c,data_port
.wait:          in a,(system_port)
                and $C0
                jr z,.wait
                in h,(c)
discard_bytes:  di
                in a,(system_port)
                and $C0
                jr z,discard_bytes
                ei
                ret m
                in a,(data_port)
                jr discard_bytes

find_head:      call READ_ADDRESS_0
                ld a,h
                jp OUT_TRACK

; These loops transfer bytes between HL and the port C until INTRQ.
read_next_byte: ini
read_bytes:     in a,(system_port)
                and $C0
                jp z,read_bytes
                jp p,read_next_byte
                ret
write_next_byte:
                outi
write_bytes:    in a,(system_port)
                and $C0
                jp z,write_bytes
                jp p,write_next_byte
                ret

; Writes D to the port C, B times.
repeat_byte:    in a,(system_port)
                and $C0
                jp z,repeat_byte
                ret m
output_repeated_byte:
                out (c),d
                djnz repeat_byte
                ret

; Runs the command A on the sector E, numbered from 0, with the data at HL. Disables interrupts.
run_sector_command:
                di
                ld c,a
                ld a,e
                inc a
                out (sector_port),a
                ld a,c
                ld c,data_port
start_sector_command:
                out (command_port),a
                cp write_command
                jr z,write_bytes
                jr read_bytes

write_one_sector:
                ld a,write_command
                jr transfer_one_sector
read_one_sector:
                ld a,read_command
transfer_one_sector:
                ld b,a
                ld d,20
.attempt:       push hl
                push bc
                ld a,b
                call run_sector_command
                pop bc
                pop hl
                ld c,data_port
                in a,(command_port)
                and $7F
                ret z
                dec d
                jr nz,.attempt
                jp disk_error

; Reads the selected sector to HL in up to B attempts, and counts a failure in error_count. The word on the stack points
; at that sector's entry in a list of sector numbers to verify, which ends with sector 1.
verify_sector:  di
                ld a,read_command
                out (command_port),a
                push bc
                call read_bytes
finish_verification:
                pop bc
                in a,(command_port)
                and $7F
                jr z,.next_entry
                djnz verify_sector
                ld hl,error_count
                inc (hl)
.next_entry:    ex (sp),hl
                ld a,(hl)
                inc hl
                cp 1
                jr nz,.select
                inc sp
                inc sp
                ei
                ret
.select:        ld a,(hl)
                out (sector_port),a
                ex (sp),hl
                ld b,3
                jr verify_sector

; Issues the command A for the selected sector, with the data at HL and the attempt count in the stacked DE.
issue_sector_command:
                call start_sector_command
                pop de
                ei
                jr check_status

; Runs the command A on current_sector, with the data at buffer_address.
transfer_sector:
                ld (last_command),a
                ld d,10
retry_sector:   ld a,(current_sector)
                ld e,a
                ld hl,(buffer_address)
                ld a,(last_command)
                call run_sector_command
                ei
; Returns the status in B. An error on sector 10 of cylinder 0 is ignored, which loaders use to read the status.
check_status:   in a,(command_port)
                ld b,a
                and $7F
                ret z
                dec d
                jr nz,retry_sector
                call ABORT
                in a,(sector_port)
                xor 10
                ld c,a
                in a,(track_port)
                or c
                ret z
disk_error:     nop                     ; trap

; These transfer B sectors between HL and the logical track D, from sector E onwards.
write_sectors:  ld a,$FF
                jr transfer_sectors
read_sectors:   xor a
transfer_sectors:
                ld (direction),a
transfer_from_position:
                ld (position),de
                push bc
                push hl
                call find_head
                pop hl
                pop bc
                inc b
                jr transfer_next_sector.count
transfer_next_sector:
                push bc
                push hl
                ld (buffer_address),hl
                ld hl,(position)
                ld a,l
                ld (current_sector),a
                ld a,h
                call seek_track
                ld a,(direction)
                or a
                ld a,read_command
                jr z,.start
                ld a,write_command
.start:         call transfer_sector
                ld hl,(position)
                inc l
                bit 4,l
                jr z,.advance
                ld l,0
                inc h
.advance:       ld (position),hl
                pop hl
                inc h
                pop bc
.count:         djnz transfer_next_sector
                ret
