row macro {x,y=7,rest...}
 dc.b \{x},\2
 ifnb \3
 dc.b \{rest}
 endc
 endm
 row 1
 row 2,3
 row 4,,5,6
