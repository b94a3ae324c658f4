 db 1,2
 dw 3
 dl 4
 dc 5
 ds 1
 dcb 2,6
 blk.b 2
 ds.l 1,0
