a equ 1
 ifd a
 dc.b 1
 endc
 ifnd b
 dc.b 2
 endc
b equ 1
