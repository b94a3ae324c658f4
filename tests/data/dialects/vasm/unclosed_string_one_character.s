 dc.b "a
 dc.b 1
