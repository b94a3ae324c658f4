 module m
x nop
 module n
x dw x,m.x,@y
 endmodule
 dw n.x
 endmodule
y dw m.n.x
