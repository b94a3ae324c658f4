 dc.b 1
a even
 dc.b 2
b cnop 2,4
 dc.w a-*,b-*
