io equ $ffff8240
 dc.w (io>>8)&255,$7fff0000>>16
