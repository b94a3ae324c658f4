 rsset 2
a rs.b 1
b rs.l 2
 rs.w 1
c rs 0
 dc.b a,b,c,__RS
