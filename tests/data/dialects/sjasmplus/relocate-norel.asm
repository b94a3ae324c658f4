 org $100
 relocate_start
x jp x
 dw x-x,norel x,x+1
 relocate_end
 relocate_table
