 nop
 pushsection
 data
 dc.w 1
 popsection
 rts
 section more,data_c
 dc.w 2
