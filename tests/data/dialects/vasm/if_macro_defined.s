m macro
 endm
 ifmacrod m
 dc.b 1
 endc
 ifmacrond n
 dc.b 2
 endc
