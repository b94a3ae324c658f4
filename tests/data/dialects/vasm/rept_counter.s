 rept 2,row
 rept 2
 dc.b row*16+REPTN
 endr
 endr
 dc.w REPTN,__LINE__
