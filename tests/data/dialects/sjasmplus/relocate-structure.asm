 struct s
f byte
 ends
 org $100
 relocate_start
x
.y s
z1 s = .y
 jp z1.f
 relocate_end
 relocate_table
