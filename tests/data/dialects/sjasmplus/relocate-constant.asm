 org $100
 relocate_start
x nop
.y nop
z1 equ .y
 jp z1
 relocate_end
 relocate_table
