 offset 4
a ds.w 1
 text
 nop
 offset
b ds.l 1
 text
 dc.w a,b
