a nop
b dc.w b&255,b*2
