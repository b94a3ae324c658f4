assert macro
 dc.w \1
 endm
incpng macro
 nop
 endm
 assert 0
 incpng
