 nop
 basereg v,a4
 move.w w(a4),v(a4)
 endb a4
 data
v dc.w 1
w dc.w 2
