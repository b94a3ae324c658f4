 setso 1
a so.b 2
 rseven
b so.l 1
 clrfo
c fo.l 1
d fo.w 1
 dc.b a,b,c,d,__SO,__FO
