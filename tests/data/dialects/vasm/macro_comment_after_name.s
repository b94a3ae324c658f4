m macro x,y comment
 dc.b "\{x}"
 dc.b 0,0
endm
 m
