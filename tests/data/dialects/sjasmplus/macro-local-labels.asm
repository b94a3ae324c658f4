 macro m v
.l db v,.l
 endm
 m 7
 m <8,9>
