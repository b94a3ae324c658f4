 dc.b 1,"
 dc.b 1
