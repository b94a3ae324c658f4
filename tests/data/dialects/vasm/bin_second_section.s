x move.w d0,e
 bss
e ds.w 1
 text
 bra x
