 dc.b 1
 cnop 3,8
 dc.b 2
 odd
 dc.b 3
 align 3
 rorg 20,7
 dc.w 4
