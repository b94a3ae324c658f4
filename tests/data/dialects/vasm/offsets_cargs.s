 cargs #8,a.l,b,c.b,d
 dc.b a,b,c,d
