 dc "ab",'c'
 dz 1
 dp "xy"
 d24 $123456
 dd -2
