 ifne 0
x else
y endc
 ifd x
 dc.b 1
 endc
 ifd y
 dc.b 2
 endc
 dc.b 0
