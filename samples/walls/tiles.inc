; The tiles of walls.asm and the table from mask to tile, all computed at assembly time.

NORTH           EQU %10000000
NORTH_EAST      EQU %01000000
EAST            EQU %00100000
SOUTH_EAST      EQU %00010000
SOUTH           EQU %00001000
SOUTH_WEST      EQU %00000100
WEST            EQU %00000010
NORTH_WEST      EQU %00000001
SIDES           EQU NORTH|EAST|SOUTH|WEST

; A corner is visible only when both adjacent sides, which are the adjacent bits of the mask, are walls.
; Sets `canonical` to the mask `walls` without its invisible corners.
        MACRO canonicalize_mask walls
canonical = walls & (SIDES | ((walls >> 1) & ((walls << 1) | (walls >> 7))))
        ENDM

; Sets `roof` to the pixels on line `y` of the wall's top that are at least `margin` from its edge.
; The top ends 8 lines early where there is floor to the south, to leave space for the bricks.
        MACRO inset_roof margin
required = EAST|WEST
    IF y < margin
required = required|NORTH|NORTH_EAST|NORTH_WEST
    ELSEIF y >= 8-margin
required = required|SOUTH|SOUTH_EAST|SOUTH_WEST
    ENDIF
missing = required & ~mask
roof = $FFFF
    IF missing & (WEST|NORTH_WEST|SOUTH_WEST)
roof = roof & ($FFFF >> margin)
    ENDIF
    IF missing & (EAST|NORTH_EAST|SOUTH_EAST)
roof = roof & ($FFFF << margin)
    ENDIF
    IF missing & (NORTH|SOUTH)
roof = 0
    ENDIF
        ENDM

        MACRO emit_pixels bits
        db HIGH (bits),LOW (bits)
        ENDM

; Emits eight lines of a wall's top: a solid rim, a gap and a dot pattern.
        MACRO emit_roof_half
    DUP 8
        inset_roof 2
rim = roof ^ $FFFF
        inset_roof 3
        emit_pixels rim | (roof & ($8888 >> (y & 2)) * (~y & 1))
y = y+1
    EDUP
        db ROOF_COLOURS
        ENDM

        MACRO emit_brick_half
    DUP 2,brick_row
        emit_pixels 0
      DUP 3
        emit_pixels $FEFE ^ ($1111*brick_row)
      EDUP
    EDUP
        db BRICK_COLOURS
        ENDM

tiles:
    DUP 2                               ; tile 0 is the floor
      DUP 8,line
        emit_pixels $1010 * ((line == 4) & 1)
      EDUP
        db FLOOR_COLOURS
    EDUP

; One tile for each canonical mask.
wall_tiles:
    DUP 256,mask
        canonicalize_mask mask
      IF canonical == mask
y = 0
        emit_roof_half
        IF mask & SOUTH
          emit_roof_half
        ELSE
          emit_brick_half
        ENDIF
      ENDIF
    EDUP
        ASSERT $-wall_tiles == 47*TILE_SIZE

; A mask's tile index is 1 plus the number of canonical masks below its own canonical form.
        ALIGN 256
mask_to_tile:
    DUP 256,any_mask
        canonicalize_mask any_mask
tile = 1
      DUP canonical,lower_mask
        canonicalize_mask lower_mask
        IF canonical == lower_mask
tile = tile+1
        ENDIF
      EDUP
        db tile
    EDUP
