 opt t-
 dc.b 300,1
 move.w #$12345,d0
