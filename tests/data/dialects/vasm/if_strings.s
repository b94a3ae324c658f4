 ifc "a",'a'
 dc.b 1
 endc
 ifnc a,A
 dc.b 2
 endc
 ifb ; none
 dc.b 3
 endc
 ifnb x
 dc.b 4
 endc
