; The tiles of walls.s and the table from mask to tile, all computed at assembly time.

NORTH           equ     %10000000
NORTH_EAST      equ     %01000000
EAST            equ     %00100000
SOUTH_EAST      equ     %00010000
SOUTH           equ     %00001000
SOUTH_WEST      equ     %00000100
WEST            equ     %00000010
NORTH_WEST      equ     %00000001
SIDES           equ     NORTH|EAST|SOUTH|WEST

; A corner is visible only when both adjacent sides, which are the adjacent bits of the mask, are walls.
; Sets `canonical` to the mask \1 without its invisible corners.
canonicalize_mask macro
canonical set \1&(SIDES|((\1>>1)&((\1<<1)|(\1>>7))))
        endm

; Sets `roof` to the pixels on line `y` of the wall's top that are at least \1 from its edge.
; The top ends 8 lines early where there is floor to the south, to leave space for the bricks.
inset_roof macro
required set EAST|WEST
        iflt    y-\1
required set required|NORTH|NORTH_EAST|NORTH_WEST
        endc
        ifge    y-(8-\1)
required set required|SOUTH|SOUTH_EAST|SOUTH_WEST
        endc
missing set     required&~mask
roof    set     $ffff
        ifne    missing&(WEST|NORTH_WEST|SOUTH_WEST)
roof    set     roof&($ffff>>\1)
        endc
        ifne    missing&(EAST|NORTH_EAST|SOUTH_EAST)
roof    set     roof&($ffff<<\1)
        endc
        ifne    missing&(NORTH|SOUTH)
roof    set     0
        endc
        endm

; Emits one line of a wall's top: a rim with a lighter outer edge, and a dot pattern inside it.
emit_roof_line macro
        inset_roof 1
shade   set     roof^$ffff
        inset_roof 2
        ifeq    y&1
shade   set     shade|(roof&($8888>>(y&2)))
        endc
        dc.w    shade,roof,roof^$ffff,0
        endm

emit_brick_line macro
shade   set     0
        ifne    y&3
shade   set     $fefe^((y&4)/4*$1111)
        endc
        dc.w    shade,$ffff,$ffff,0
        endm

define_tile_index macro
tile_\<canonical> equ (*-tiles)/TILE_SIZE
        endm

emit_tile_index macro
        dc.b    tile_\<canonical>
        endm

; Tile 0 is the floor: one flagstone.
tiles:
        dc.w    0,0,0,0
        rept    15
        dc.w    $7fff,0,0,0
        endr

; One tile for each canonical mask, with its index in a symbol such as tile_170.
wall_tiles:
mask    set     0
        rept    256
        canonicalize_mask mask
        ifeq    canonical-mask
        define_tile_index
y       set     0
        rept    16
        ifne    (y<8)|(mask&SOUTH)
        emit_roof_line
        else
        emit_brick_line
        endc
y       set     y+1
        endr
        endc
mask    set     mask+1
        endr
        assert  *-wall_tiles=47*TILE_SIZE

mask_to_tile:
mask    set     0
        rept    256
        canonicalize_mask mask
        emit_tile_index
mask    set     mask+1
        endr
