m macro
 rept NARG
 dc.b \+
 endr
 endm
 m 1,2,3
 m <4,5>,<8>>>>1>,7
