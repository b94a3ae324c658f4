; Two square waves on the beeper, interleaved in a loop of 96 T-states.
        org $8000
start:  di
        ld bc,790
        ld de,1183
.next:  add hl,bc
        ld a,h
        rrca
        and $10
        out ($FE),a
        add ix,de
        ld a,ixh
        rrca
        and $10
        out ($FE),a
        jp .next
